"""Says dates, times and repeats as people do."""

from datetime import MAXYEAR, date, datetime, tzinfo

from tasktalk.router.formatting.catalogue import Catalogue
from tasktalk.services.dates import Due
from tasktalk.services.dates.recurrence.rule import Rule

_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_NEAR_DAYS = {-1: "yesterday", 0: "today", 1: "tomorrow"}
_MINUTES_IN = {"days": 24 * 60, "hours": 60, "minutes": 1}
_SECONDS_IN = {unit: 60 * size for unit, size in _MINUTES_IN.items()} | {"seconds": 1}
_PLACES = ("1", "2", "3", "4", "5", "-1")
_PARTS_OF_DAY = ((4, "night"), (12, "morning"), (16, "afternoon"), (20, "evening"), (24, "night"))


def say_due(words: Catalogue, due: Due, today: date, *, brief: bool = False) -> str:
    if not isinstance(due, datetime):
        return _say_day(words, due, today, brief)
    day = _say_day(words, due.date(), today, brief)
    return words.say("date.at", day=day, **_clock(words, due.hour, due.minute))


def say_span(words: Catalogue, first: Due | None, last: Due | None, today: date) -> str:
    if first and first == last:
        return say_due(words, first, today)
    ends = {"first": first, "last": last}
    said = {name: say_due(words, due, today, brief=True) for name, due in ends.items() if due}
    return words.say(f"span.{'_'.join(said) or 'then'}", **said)


def say_length(words: Catalogue, seconds: float) -> str:
    """Its two largest units."""
    left, parts = max(round(seconds), 1), []
    for unit, size in _SECONDS_IN.items():
        count, left = divmod(left, size)
        parts += [words.say(f"lead.{unit}", count=count)] if count else []
    return words.series(parts[:2])


def _clock(words: Catalogue, hour: int, minute: int) -> dict[str, str]:
    part = next(name for end, name in _PARTS_OF_DAY if hour < end)
    return {
        "clock": f"{hour % 12 or 12}:{minute:02}".removesuffix(":00"),
        "half": "AM" if hour < 12 else "PM",
        "part": words.say(f"date.{part}"),
    }


def say_repeat(
    words: Catalogue, rule: str, zone: tzinfo | None, minute: int = 0, *, from_done: bool = False
) -> str:
    """`minute` is that of its times of day, where the rule names only their hours."""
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
    elif parts["FREQ"] == "MONTHLY" and (day := _day_of_month(words, parts)):
        every = words.say("repeat.on_the", every=every, day=day)
    if "BYHOUR" in parts and parts["FREQ"] != "HOURLY":
        times = Rule.parse(rule).times_of_day
        clocks = (
            _clock(words, hour, own if "BYMINUTE" in parts else minute) for hour, own in times
        )
        said = [words.say("date.clock", **clock) for clock in clocks]
        every = words.say("repeat.at", every=every, times=words.series(said))
    every = words.say("repeat.from_done", every=every) if from_done else every
    if "COUNT" in parts:
        return words.say("repeat.times", every=every, count=int(parts["COUNT"]))
    if "UNTIL" in parts:
        last = datetime.fromisoformat(parts["UNTIL"])
        last = last.astimezone(zone) if last.tzinfo and last.year < MAXYEAR else last
        return words.say("repeat.until", every=every, date=_say_date(words, last, with_year=True))
    return every


def _day_of_month(words: Catalogue, parts: dict[str, str]) -> str | None:
    """As in "the last Friday", which the due date alone does not show."""
    if parts.get("BYDAY") == ",".join(_WEEKDAYS[:5]):
        place, day = parts.get("BYSETPOS", ""), words.say("repeat.working_day")
    elif parts.get("BYDAY", "")[-2:] in _WEEKDAYS:
        place = parts["BYDAY"][:-2]
        day = words.pick("date.weekdays", _WEEKDAYS.index(parts["BYDAY"][-2:]))
    else:
        return None
    if place not in _PLACES:
        return None
    return f"{words.pick('repeat.places', _PLACES.index(place))} {day}"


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
