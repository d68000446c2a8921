"""When a task rings."""

from datetime import datetime, time, timedelta
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tasktalk.services import dates
from tasktalk.services.dates import Due
from tasktalk.services.dates.recurrence.exdates import is_left_out
from tasktalk.services.tasks.models import parse_due
from tasktalk.storage.tables import TaskRow

START_OF_DAY = time(9)
"""What the lead of a task with no time counts back from."""
IN_TRANSIT_SECS = 30
"""A new task's time may pass while its request is on the way, and must still ring."""
_CLOCK_CHANGE = timedelta(hours=2)


class Ring(NamedTuple):
    at: float
    due: str | None
    """The occurrence that it is for, unless that is simply the task's due."""


def can_ring(row: TaskRow) -> bool:
    is_timed = row.due is not None and "T" in row.due
    is_set = is_timed or (row.due and row.lead_minutes) or row.snoozed_until
    return bool(is_set) and not row.done and not row.deleted


def ring_time(row: TaskRow, due: Due) -> float:
    """Whole days of a lead keep the time on the clock."""
    local, lead = _moment(due, ZoneInfo(row.timezone)), timedelta(minutes=row.lead_minutes or 0)
    return (local - timedelta(lead.days) if lead.days else local).timestamp() - lead.seconds


def ring_when_added(row: TaskRow, now: float) -> Ring | None:
    ring = first_ring(row, now)
    return ring if ring or row.repeat else first_ring(row, now - IN_TRANSIT_SECS)


def first_ring(row: TaskRow, now: float) -> Ring | None:
    """For a task that has just been set. If it is too late to ring ahead, it rings when due."""
    ring = next_ring(row, now)
    if row.due and can_ring(row) and not row.snoozed_until:
        zone = ZoneInfo(row.timezone)
        due_at = _moment(parse_due(row.due, zone), zone).timestamp()
        if due_at > now and (ring is None or ring.at > due_at):
            return Ring(due_at, None)
    return ring


def next_ring(row: TaskRow, after: float) -> Ring | None:
    if not can_ring(row):
        return None
    if row.snoozed_until and row.snoozed_until > after:
        return Ring(row.snoozed_until, None)
    if row.due is None:
        return None
    zone = ZoneInfo(row.timezone)
    due: Due | None = parse_due(row.due, zone)
    anchor = parse_due(row.repeat_anchor or row.due, zone)
    since = datetime.fromtimestamp(after, zone)
    if row.lead_minutes:
        slack = _CLOCK_CHANGE + timedelta(days=not isinstance(due, datetime))
        since += timedelta(minutes=row.lead_minutes) - slack
    first = due
    while due and (row.lead_minutes or isinstance(due, datetime)):
        is_wanted = due is first or not is_left_out(due, row.exdates)
        if is_wanted and (at := ring_time(row, due)) > after:
            return Ring(at, due.isoformat())
        due = dates.next_occurrence(row.repeat, anchor, due, since) if row.repeat else None
    return None


def _moment(due: Due, zone: ZoneInfo) -> datetime:
    moment = due if isinstance(due, datetime) else datetime.combine(due, START_OF_DAY)
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
