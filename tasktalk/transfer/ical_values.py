"""How a task's values are written in iCalendar, and read back. Files and CalDAV share these."""

from dataclasses import replace
from datetime import MAXYEAR, UTC, date, datetime, time, timedelta, tzinfo
from itertools import islice
from typing import Any
from zoneinfo import ZoneInfo

from icalendar import Alarm, Component, Todo, vRecur

from tasktalk.printable import printable
from tasktalk.services import dates
from tasktalk.services.dates import Due, day_of
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.reminders.times import START_OF_DAY
from tasktalk.services.tasks.models import Priority, parse_due

# A value that can't be read is then kept as text, and does not spoil the rest.
Todo.ignore_exceptions = Alarm.ignore_exceptions = True

PRODUCT = "-//TaskTalk//TaskTalk//EN"
PRIORITY_NUMBERS = {"high": 1, "medium": 5, "low": 9}
PRIORITIES: dict[str, Priority | None] = {
    **dict.fromkeys(("", "0"), None),
    **dict.fromkeys("1234", "high"),
    "5": "medium",
    **dict.fromkeys("6789", "low"),
}
_SHORTEST_MONTH = 28


def values(entry: Component, name: str) -> list[Any]:
    given = entry.get(name, [])
    return given if isinstance(given, list) else [given]


def first(entry: Component, name: str) -> Any:
    return next(iter(values(entry, name)), None)


def as_text(value: Any) -> str:
    if value is None or isinstance(value, str):
        return str(value or "")
    written = ", ".join(value.cats) if hasattr(value, "cats") else value.to_ical()
    return written.decode(errors="replace") if isinstance(written, bytes) else str(written)


def parsed(value: Any, part: str = "dt") -> Any:
    """None for a value that the library could not read, which it keeps as text."""
    return None if isinstance(value, str) else getattr(value, part, None)


def writable(text: str | None) -> str:
    return printable((text or "").replace("\r\n", "\n").replace("\r", "\n"))


def lead_minutes(due: Due, rings: datetime, zone: tzinfo | None) -> int:
    """Negative if it rings later than a task with that due date can."""
    moment = due if isinstance(due, datetime) else datetime.combine(due, START_OF_DAY, zone)
    return round((moment.timestamp() - rings.timestamp()) / 60)


def alarm(title: str, due: Due, lead: int | None) -> Alarm | None:
    """A day's alarm counts from its midnight in iCalendar, and from its morning here."""
    if not (lead or isinstance(due, datetime)):
        return None
    morning = timedelta(hours=0 if isinstance(due, datetime) else START_OF_DAY.hour)
    made = Alarm(action="DISPLAY", description=writable(title))
    made.add("TRIGGER", morning - timedelta(minutes=lead or 0), {"RELATED": "END"})
    return made


def recurrence(repeat: str, anchor: Due, due: Due, zone: ZoneInfo) -> vRecur:
    """An RRULE that gives the series' later occurrences to a reader who starts it at `due`."""
    rule = Rule.parse(repeat)
    if rule.count and anchor != due:
        start = due if isinstance(due, datetime) else datetime.combine(due, time(), zone)
        later = dates.later_occurrences(repeat, anchor, due, start.astimezone(zone))
        rule = replace(rule, count=1 + sum(1 for _ in islice(later, rule.count)))
    return vRecur(vRecur.from_ical(str(_ending_like(due, _on_its_days(rule, anchor, due), zone))))


def exception_dates(exdates: list[str], due: Due, zone: ZoneInfo) -> list[Due]:
    """EXDATE must be of the same kind as the start."""
    named = [parse_due(text, zone) for text in exdates]
    if not isinstance(due, datetime):
        return [day_of(one) for one in named]
    at = due.astimezone(zone).time()
    return [one if isinstance(one, datetime) else datetime.combine(one, at, zone) for one in named]


def _on_its_days(rule: Rule, anchor: Due, due: Due) -> Rule:
    """Spells out the days that come from the anchor, and a short month's stand-in day."""
    if rule.weekdays or rule.year_days or rule.week_numbers or rule.positions:
        return rule
    if rule.frequency == "WEEKLY" and anchor.weekday() != due.weekday():
        return replace(rule, weekdays=((0, anchor.weekday()),))
    if rule.frequency not in ("MONTHLY", "YEARLY") or rule.month_days[1:]:
        return rule
    [day] = rule.month_days or [anchor.day]
    is_implied = rule.frequency == "YEARLY" and not rule.month_days
    months = rule.months or ((anchor.month,) if is_implied else ())
    if day > _SHORTEST_MONTH and (rule.frequency == "MONTHLY" or months == (2,)):
        if day == 31 or months == (2,):
            return replace(rule, months=months, month_days=(-1,))
        days = tuple(range(_SHORTEST_MONTH, day + 1))
        return replace(rule, months=months, month_days=days, positions=(-1,))
    is_moved = anchor.day != due.day or (is_implied and anchor.month != due.month)
    return replace(rule, months=months, month_days=(day,)) if is_moved else rule


def _ending_like(start: Due, rule: Rule, zone: ZoneInfo) -> Rule:
    """UNTIL must be a day if the start is one, and otherwise a time in UTC."""
    until = rule.until
    if until is None or until.year == MAXYEAR:  # which would overflow in another zone
        return replace(rule, until=None)
    if not isinstance(until, datetime):
        until = datetime.combine(until, time.max)
    until = until.astimezone(zone) if until.tzinfo else until.replace(tzinfo=zone)
    return replace(rule, until=until if isinstance(start, datetime) else until.date())


def rule_for_due(repeat: str, start: Due, due: Due) -> str | None:
    """An RRULE describes DTSTART. Gives the one for DUE, or None if there is no such rule."""
    rule, days = Rule.parse(repeat), (day_of(due) - day_of(start)).days
    if isinstance(start, datetime) and isinstance(due, datetime) and start.time() != due.time():
        if rule.hours[1:] or rule.minutes[1:]:
            return None
        rule = replace(rule, hours=(), minutes=(), second=None)
    if rule.until and rule.until.year < MAXYEAR:
        shift = timedelta(days)
        if isinstance(start, datetime) and isinstance(due, datetime):
            shift = due - start
        rule = replace(rule, until=rule.until + shift)
    names_days = rule.weekdays or rule.month_days or rule.year_days or rule.week_numbers
    if not (days and names_days) or (_falls_on(rule, due) and not _falls_on(rule, start)):
        return str(rule)  # Tasks.org's rules describe the due date
    if rule.frequency in ("DAILY", "WEEKLY") and not (rule.month_days or rule.year_days):
        weekdays = tuple((0, (day + days) % 7) for _, day in rule.weekdays)
        week_start = (rule.week_start + days) % 7 if rule.interval > 1 else rule.week_start
        return str(replace(rule, weekdays=weekdays, week_start=week_start))
    shifted = tuple(day + days for day in rule.month_days)
    if shifted and not rule.weekdays and all(0 < day <= _SHORTEST_MONTH for day in shifted):
        return str(replace(rule, month_days=shifted)) if min(rule.month_days) > 0 else None
    return None


def _falls_on(rule: Rule, due: Due) -> bool:
    day: date = day_of(due)
    return dates.first_day(str(rule), datetime.combine(day, time(), UTC)) == day
