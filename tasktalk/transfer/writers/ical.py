"""iCalendar (RFC 5545): one VTODO for each task."""

from collections.abc import Mapping, Sequence
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from icalendar import Calendar, Todo

from tasktalk.services.dates import Due
from tasktalk.transfer import ical_values
from tasktalk.transfer.ical_values import writable
from tasktalk.transfer.records import Item

YEARS_DESCRIBED = 20


def write(items: Sequence[Item], _lists: Mapping[str, str], now: datetime) -> str:
    calendar = Calendar(version="2.0", prodid=ical_values.PRODUCT)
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
        "SUMMARY": writable(item.title),
        "STATUS": "COMPLETED" if item.done else "NEEDS-ACTION",
        "X-TASKTALK-LIST": writable(item.list_name),
        "CATEGORIES": [writable(one) for one in (item.list_name, *(item.labels or ())) if one],
        "DESCRIPTION": writable(item.notes),
        "PRIORITY": ical_values.PRIORITY_NUMBERS.get(item.priority or ""),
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
        anchor = item.repeat_anchor or due
        anchor = anchor.astimezone(zone) if isinstance(anchor, datetime) else anchor
        todo.add("DTSTART", due)
        todo.add("RRULE", ical_values.recurrence(item.repeat, anchor, due, zone))
        for one in ical_values.exception_dates(item.exdates or [], due, zone):
            todo.add("EXDATE", one)
    if alarm := ical_values.alarm(item.title, due, item.lead_minutes):
        todo.add_component(alarm)
