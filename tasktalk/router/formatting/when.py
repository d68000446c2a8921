"""Says dates, times and repeats as people do."""

from datetime import MAXYEAR, date, datetime, tzinfo

from tasktalk.router.formatting.catalogue import Catalogue
from tasktalk.services.dates import Due

_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_MINUTES_IN = {"days": 24 * 60, "hours": 60, "minutes": 1}
_PARTS_OF_DAY = ((4, "night"), (12, "morning"), (16, "afternoon"), (20, "evening"), (24, "night"))


def say_due(words: Catalogue, due: Due, today: date, *, brief: bool = False) -> str:
    if not isinstance(due, datetime):
        return _say_day(words, due, today, brief)
    day = _say_day(words, due.date(), today, brief)
    clock = f"{due.hour % 12 or 12}:{due.minute:02}".removesuffix(":00")
    part = next(name for end, name in _PARTS_OF_DAY if due.hour < end)
    half = "AM" if due.hour < 12 else "PM"
    return words.say("date.at", day=day, clock=clock, half=half, part=words.say(f"date.{part}"))


def say_repeat(words: Catalogue, rule: str, zone: tzinfo | None) -> str:
    parts = dict(part.split("=", 1) for part in rule.split(";"))
    every = words.say(f"repeat.{parts['FREQ'].lower()}", count=int(parts.get("INTERVAL", 1)))
    days = parts.get("BYDAY", "").split(",")
    if set(days) <= set(_WEEKDAYS) and parts["FREQ"] in ("WEEKLY", "DAILY"):
        names = words.series([words.pick("date.weekdays", _WEEKDAYS.index(day)) for day in days])
        if parts.get("INTERVAL", "1") != "1":
            every = words.say("repeat.on_days", every=every, days=names)
        elif set(days) == set(_WEEKDAYS[:5]):
            every = words.say("repeat.weekdays")
        else:
            every = words.say("repeat.days", days=names)
    if "COUNT" in parts:
        return words.say("repeat.times", every=every, count=int(parts["COUNT"]))
    if "UNTIL" in parts:
        last = datetime.fromisoformat(parts["UNTIL"])
        last = last.astimezone(zone) if last.tzinfo and last.year < MAXYEAR else last
        return words.say("repeat.until", every=every, date=_say_date(words, last, with_year=True))
    return every


def say_lead(words: Catalogue, minutes: int) -> str:
    unit, size = next((unit, size) for unit, size in _MINUTES_IN.items() if minutes % size == 0)
    return words.say("lead.before", length=words.say(f"lead.{unit}", count=minutes // size))


def _say_day(words: Catalogue, day: date, today: date, brief: bool) -> str:
    ahead = (day - today).days
    weekday = words.pick("date.weekdays", day.weekday())
    calendar_date = _say_date(words, day, with_year=day.year != today.year)
    if ahead in _NEAR_DAYS:
        near = words.say(f"date.{_NEAR_DAYS[ahead]}")
        if brief or ahead == 0:
            return near
        return words.say("date.near", near=near, weekday=weekday, date=calendar_date)
    key = "date.this_week" if 0 < ahead < 7 else "date.far"
    return words.say(key, weekday=weekday, date=calendar_date)


def _say_date(words: Catalogue, day: date, *, with_year: bool) -> str:
    ending = "th" if 10 < day.day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10, "th")
    month = words.pick("date.months", day.month - 1)
    said = words.say("date.date", day=day.day, nth=f"{day.day}{ending}", month=month)
    return words.say("date.with_year", date=said, year=day.year) if with_year else said
