"""iCalendar (RFC 5545): one VTODO for each task."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import MAXYEAR, UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from icalendar import Alarm, Calendar, Todo, vRecur

from tasktalk.printable import printable
from tasktalk.services.dates import Due
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.transfer.records import Item

YEARS_DESCRIBED = 20
_PRIORITIES = {"high": 1, "medium": 5, "low": 9}


def write(items: Sequence[Item], _lists: Mapping[str, str], now: datetime) -> str:
    calendar = Calendar(version="2.0", prodid="-//TaskTalk//TaskTalk//EN")
    uids = {item.source_id: item.uid for item in items}
    for item in items:
        calendar.add_component(_todo(item, uids.get(str(item.parent)), now))
    first_year = min([now.year, *(item.due.year for item in items if item.due and item.repeat)])
    calendar.add_missing_timezones(
        date(first_year - 1, 1, 1), date(now.year + YEARS_DESCRIBED, 1, 1)
    )
    return str(calendar.to_ical().decode())


def _todo(item: Item, parent_uid: str | None, now: datetime) -> Todo:
    todo = Todo()
    properties = {
        "UID": item.uid,
        "RELATED-TO": parent_uid,
        "X-TASKTALK-REPEAT-FROM": item.repeat_from,
        "DTSTAMP": now.astimezone(UTC),
        "SUMMARY": _text(item.title),
        "STATUS": "COMPLETED" if item.done else "NEEDS-ACTION",
        "X-TASKTALK-LIST": _text(item.list_name),
        "CATEGORIES": [_text(one) for one in (item.list_name, *(item.labels or ())) if one],
        "DESCRIPTION": _text(item.notes),
        "PRIORITY": _PRIORITIES.get(item.priority or ""),
        "COMPLETED": item.done_at,
    }
    for name, value in properties.items():
        if value:
            todo.add(name, value)
    if item.due:
        _schedule(todo, item, item.due)
    return todo


def _schedule(todo: Todo, item: Item, due: Due) -> None:
    zone = ZoneInfo(item.timezone or "UTC")
    if isinstance(due, datetime):  # a repeat keeps its time on the clock when the clocks change
        due = due.astimezone(zone if item.repeat else UTC)
    todo.add("DUE", due)
    if item.repeat:
        todo.add("DTSTART", due)
        todo.add("RRULE", vRecur.from_ical(str(_ending_like(due, Rule.parse(item.repeat), zone))))
    if item.lead_minutes or isinstance(due, datetime):
        alarm = Alarm(action="DISPLAY", description=todo["SUMMARY"])
        alarm.add("TRIGGER", -timedelta(minutes=item.lead_minutes or 0), {"RELATED": "END"})
        todo.add_component(alarm)


def _ending_like(start: Due, rule: Rule, zone: ZoneInfo) -> Rule:
    """UNTIL must be a day if the start is one, and otherwise a time in UTC."""
    until = rule.until
    if until is None or until.year == MAXYEAR:  # which would overflow in another zone
        return replace(rule, until=None)
    if not isinstance(until, datetime):
        until = datetime.combine(until, time.max)
    until = until.astimezone(zone) if until.tzinfo else until.replace(tzinfo=zone)
    return replace(rule, until=until if isinstance(start, datetime) else until.date())


def _text(text: str | None) -> str:
    return printable((text or "").replace("\r\n", "\n").replace("\r", "\n"))
