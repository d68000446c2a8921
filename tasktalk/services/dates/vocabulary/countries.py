"""The countries whose habits change what a phrase means, told from the time zone."""

from datetime import datetime

_ZONE_PREFIXES = {
    "US": """US/ America/New_York America/Chicago America/Denver America/Los_Angeles America/Phoenix
        America/Anchorage America/Detroit America/Boise America/Indiana America/Kentucky
        America/Louisville America/North_Dakota America/Menominee America/Juneau America/Sitka
        America/Nome America/Yakutat America/Metlakatla America/Adak America/Puerto_Rico
        Pacific/Honolulu Pacific/Guam EST5EDT CST6CDT MST7MDT PST8PDT""",
    "CA": """Canada/ America/Toronto America/Montreal America/Vancouver America/Edmonton
        America/Winnipeg America/Halifax America/Regina America/St_Johns America/Moncton""",
    "GB": "Europe/London Europe/Belfast GB",
    "PK": "Asia/Karachi",
    "IN": "Asia/Kolkata Asia/Calcutta",
    "AU": "Australia/",
}
_PREFIXES = {country: tuple(zones.split()) for country, zones in _ZONE_PREFIXES.items()}


def country_of(now: datetime) -> str | None:
    zone = str(now.tzinfo)
    return next((country for country, zones in _PREFIXES.items() if zone.startswith(zones)), None)
