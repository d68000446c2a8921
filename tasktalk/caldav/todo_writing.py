"""Writes a task as the iCalendar object that clients are given."""

from datetime import UTC, date, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from icalendar import Calendar, Component, Timezone, Todo

from tasktalk.caldav.resources import Resource
from tasktalk.services.dates import Due
from tasktalk.services.tasks.models import parse_due
from tasktalk.services.tasks.presenting import position_of
from tasktalk.transfer import ical_values
from tasktalk.transfer.ical_values import writable

LIST_ID = "X-TASKTALK-LIST-ID"
"""Where the task was when the client read it. A client that sends it back keeps what it is sent."""
SORT_ORDER = "X-APPLE-SORT-ORDER"
SORT_STEP = 1024
"""Clients take only whole numbers, and a position may have a fraction."""
_YEARS_DESCRIBED = 10


def text_of(resource: Resource) -> str:
    return str(calendar_of(resource).to_ical().decode())


def calendar_of(resource: Resource) -> Component:
    """Adds the task's fields to whatever a client has stored with it."""
    row, kept = resource.row, resource.kept
    calendar = Calendar.from_ical(kept.unmodelled.encode()) if kept and kept.unmodelled else None
    if calendar is None:
        calendar = Calendar()
        calendar.add_component(Todo())
    calendar.update({"VERSION": "2.0", "PRODID": ical_values.PRODUCT})
    todo = calendar.walk("VTODO")[0]
    changed_at = datetime.fromtimestamp(int(row.updated_at or 0), UTC)
    properties = {
        "UID": resource.uid,
        "DTSTAMP": changed_at,
        "LAST-MODIFIED": row.updated_at and changed_at,
        "SUMMARY": writable(row.title),
        "DESCRIPTION": writable(row.notes),
        "PRIORITY": ical_values.PRIORITY_NUMBERS.get(row.priority or ""),
        "CATEGORIES": [writable(label) for label in row.labels or ()],
        "RELATED-TO": resource.parent_uid or (kept and kept.awaited_parent),
        SORT_ORDER: str(round(position_of(row) * SORT_STEP)),
        LIST_ID: str(row.list_id),
    }
    for name, value in properties.items():
        if value:
            todo.add(name, value)
    if row.done:
        todo["STATUS"] = "CANCELLED" if todo.get("STATUS") == "CANCELLED" else "COMPLETED"
        todo.pop("PERCENT-COMPLETE", None)
        todo.add("PERCENT-COMPLETE", 100)
        todo.add("COMPLETED", datetime.fromtimestamp(int(row.done_at or 0), UTC))
    elif todo.get("STATUS") != "IN-PROCESS":
        todo["STATUS"] = "NEEDS-ACTION"
    if row.due:
        _schedule(calendar, todo, resource, parse_due(row.due, ZoneInfo(row.timezone)))
    return calendar


def _schedule(calendar: Component, todo: Component, resource: Resource, due: Due) -> None:
    row, zone = resource.row, ZoneInfo(resource.row.timezone)
    lead_secs = resource.kept.start_lead_secs if resource.kept else None
    if row.repeat:
        anchor = parse_due(row.repeat_anchor or due.isoformat(), zone)
        todo.add("RRULE", rule := ical_values.recurrence(row.repeat, anchor, due, zone))
        for one in ical_values.exception_dates(row.exdates or [], due, zone):
            todo.add("EXDATE", one)
        # A rule that names days describes the start, and ours describe the due date.
        lead_secs = (
            0 if row.exdates or any(part.startswith("BY") for part in rule) else lead_secs or 0
        )
    todo.add("DUE", due)
    if lead_secs is not None or "DTSTART" in todo:
        todo.pop("DTSTART", None)
        todo.add("DTSTART", due - timedelta(seconds=lead_secs or 0))
    if alarm := ical_values.alarm(row.title, due, row.lead_minutes):
        todo.subcomponents.insert(0, alarm)
    described = {one.get("TZID") for one in calendar.walk("VTIMEZONE")}
    if isinstance(due, datetime) and zone.key not in {*described, "UTC"}:
        calendar.subcomponents.insert(0, _description(zone.key, due.year))


@lru_cache(maxsize=256)
def _description(zone: str, year: int) -> Component:
    days = date(year - 1, 1, 1), date(year + _YEARS_DESCRIBED, 1, 1)
    return Timezone.from_tzid(zone, first_date=days[0], last_date=days[1])
