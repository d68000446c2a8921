"""Places whose time may be named, as in "6pm Dubai time"."""

from zoneinfo import available_timezones

_CONTINENTS = ("Africa/", "America/", "Asia/", "Australia/", "Europe/", "Pacific/")
_NOT_IN_ZONE_NAMES = {
    "Africa/Cairo": "egypt",
    "Africa/Johannesburg": "south africa, cape town",
    "Africa/Lagos": "nigeria",
    "Africa/Nairobi": "kenya",
    "America/Chicago": "texas, houston, dallas",
    "America/Edmonton": "calgary, alberta",
    "America/Los_Angeles": "la, california, san francisco, seattle, west coast",
    "America/New_York": "ny, nyc, boston, miami, florida, atlanta, east coast",
    "America/Toronto": "ottawa, ontario",
    "Asia/Dhaka": "bangladesh",
    "Asia/Dubai": "uae, abu dhabi, دبئی",
    "Asia/Karachi": "pakistani, lahore, islamabad, پاکستان, پاکستانی",
    "Asia/Kolkata": "india, indian, delhi, mumbai, bangalore",
    "Asia/Manila": "philippines",
    "Asia/Riyadh": "saudi, jeddah, makkah, mecca, سعودی",
    "Asia/Seoul": "korea, korean",
    "Asia/Shanghai": "china, beijing",
    "Asia/Tokyo": "japan",
    "Europe/Amsterdam": "dutch, netherlands",
    "Europe/Athens": "greece, greek",
    "Europe/Berlin": "germany, german, munich",
    "Europe/Dublin": "ireland, irish",
    "Europe/Istanbul": "turkey, turkish",
    "Europe/Lisbon": "portugal",
    "Europe/London": "england, british, britain, scotland, لندن, برطانیہ",
    "Europe/Madrid": "spain, spanish, barcelona",
    "Europe/Paris": "france, french",
    "Europe/Rome": "italy, italian, milan",
    "Europe/Warsaw": "poland, polish",
    "Pacific/Auckland": "new zealand, nz",
    "Pacific/Honolulu": "hawaii",
}
_TIME = ("time", "ke waqt", "کے وقت", "وقت", "ٹائم")


def table() -> dict[str, str]:
    """Every city that a zone is named after, and the countries that have one zone."""
    cities = (zone for zone in sorted(available_timezones()) if zone.startswith(_CONTINENTS))
    names = {zone: [zone.rpartition("/")[2].replace("_", " ")] for zone in cities}
    for zone, more in _NOT_IN_ZONE_NAMES.items():
        names[zone] += more.split(", ")
    return {
        f"zone:{zone}": ", ".join(f"{place} {time}" for place in places for time in _TIME)
        for zone, places in names.items()
    }
