"""Snoozes reminders, and warns a user whom they can't reach."""

from contextlib import suppress
from datetime import datetime

from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.task.selection import select
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services import dates
from tasktalk.services.dates import Due, UnreadableDate
from tasktalk.services.destinations import is_reachable
from tasktalk.services.reminders import announced, times
from tasktalk.services.reminders.answering import SNOOZE
from tasktalk.services.tasks import search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.text.stems import vocabulary, words_of
from tasktalk.storage.tables import TaskRow

_BEFORE_A_LENGTH = vocabulary("snooze.before_a_length")
_VAGUE = vocabulary("snooze.vague")


def snooze(request: TaskRequest, turn: ActingTurn) -> None:
    is_dated = any(row.due for row in search.by_ids(turn.scope, turn.focus.task_ids))
    if not is_dated and ((rang := announced.still_waiting(turn.scope)) or not request.when):
        turn.talk_about(rang)  # the talk has moved on since
    selection = select(request, turn)
    if finished := [row for row in selection.rows if row.done]:
        turn.tell(about(turn.scope, "already_done", finished))
    if not (rows := [row for row in selection.rows if not row.done]):
        return
    untils = [_until(request, turn, row) for row in rows]
    if selection.ask_first:
        turn.confirm(about(turn.scope, "confirm_snooze", rows), rows)
    for row, until in zip(rows, untils, strict=True):
        task_writes.snooze(turn.scope, row, until)
    result = about(turn.scope, "snoozed", rows)
    for task, until in zip(result.tasks, untils, strict=True):
        task.due, task.repeat, task.lead_minutes = until.isoformat(timespec="seconds"), None, None
    turn.tell(result)


def warn_if_unreachable(turn: ActingTurn) -> None:
    """Once, in the reply that sets their first reminder."""
    user, now = turn.scope.user, turn.now.timestamp()
    if user.told_unreachable or not turn.scope.journal.wrote:
        return
    rows = search.by_ids(turn.scope, turn.focus.task_ids)
    rows = [row for row in rows if row.assignee in (None, user.id)]
    if any(times.first_ring(row, now) for row in rows) and not is_reachable(turn.scope):
        user.told_unreachable = True
        turn.tell(plain("unreachable"))


def _until(request: TaskRequest, turn: ActingTurn, row: TaskRow) -> datetime:
    """A length counts from now, or from the ring if that is still to come."""
    due = search.due_of(turn.scope, row)
    rings_at = times.ring_time(row, due) if due and times.can_ring(row) else 0
    start = max(turn.now.timestamp(), row.snoozed_until or rings_at)
    if set(words_of(request.when)) <= _VAGUE:
        return datetime.fromtimestamp(start + SNOOZE.total_seconds(), turn.scope.zone)
    until = _read(request.when, turn.now, datetime.fromtimestamp(start, turn.scope.zone))
    if not isinstance(until, datetime) or until.timestamp() <= turn.now.timestamp():
        turn.need("when", plain("unreadable_date", request.when))
    return until


def _read(phrase: str, now: datetime, start: datetime) -> Due | None:
    """In "snooze 5" and "in twenty", the number is of minutes."""
    first, *rest = words_of(phrase)
    may_be_minutes = not rest or first in _BEFORE_A_LENGTH
    for reading in [f"{phrase} minutes", phrase] if may_be_minutes else [phrase]:
        with suppress(UnreadableDate):
            return dates.resolve(reading, now, start).due
    return None
