"""The short names that Taskwarrior and todo.txt give a repeat: "weekly", "2w", "P3D"."""

import re

_WORKDAYS = "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR"
_UNITS = {
    name: (frequency, length)
    for names, frequency, length in (
        ("h hr hrs hour hours hourly", "HOURLY", 1),
        ("d day days daily", "DAILY", 1),
        ("w wk wks week weeks weekly sennight", "WEEKLY", 1),
        ("biweekly fortnight", "WEEKLY", 2),
        ("m mo mos mth mths mnths month months monthly", "MONTHLY", 1),
        ("bimonthly", "MONTHLY", 2),
        ("q qtr qtrs qrtrs quarter quarters quarterly", "MONTHLY", 3),
        ("semiannual", "MONTHLY", 6),
        ("y yr yrs year years yearly annual", "YEARLY", 1),
        ("biannual biyearly", "YEARLY", 2),
    )
    for name in names.split()
}


def rule_of(period: str) -> str | None:
    period = period.strip().lower()
    if period in ("weekdays", "b", "1b"):
        return _WORKDAYS
    parts = re.fullmatch(r"(?:p(?=\d)|pt(?=\d+h))?([1-9]\d{0,2})? ?([a-z]+)", period)
    if parts is None or parts[2] not in _UNITS:
        return None
    frequency, length = _UNITS[parts[2]]
    return f"FREQ={frequency};INTERVAL={int(parts[1] or 1) * length}"
