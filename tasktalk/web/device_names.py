"""Names a device after its browser, such as "Safari on iPhone"."""

from tasktalk.services.accounts.devices import UNNAMED

# In order, since each browser also claims to be those after it.
BROWSERS = {
    "Edg": "Edge",
    "OPR/": "Opera",
    "SamsungBrowser": "Samsung Internet",
    "Firefox": "Firefox",
    "FxiOS": "Firefox",
    "CriOS": "Chrome",
    "Chrome": "Chrome",
    "Safari": "Safari",
}
SYSTEMS = {
    "iPhone": "iPhone",
    "iPad": "iPad",
    "Android": "Android",
    "CrOS": "Chromebook",
    "Windows": "Windows",
    "Macintosh": "Mac",
    "Linux": "Linux",
}


def device_name(user_agent: str) -> str:
    parts = (
        next((name for sign, name in names.items() if sign in user_agent), None)
        for names in (BROWSERS, SYSTEMS)
    )
    return " on ".join(filter(None, parts)) or UNNAMED
