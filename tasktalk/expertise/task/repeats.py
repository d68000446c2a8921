"""Skips and pauses repeats, and doubts a tick of the wrong occurrence."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta

from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task.models import OccurrenceResult, about, plain
from tasktalk.expertise.task.selection import Selection, select
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services import dates
from tasktalk.services.dates import UnreadableDate
from tasktalk.services.tasks import history, schedules
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.schedules import Series
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

JUST_NOW = timedelta(minutes=10)


def skip(request: TaskRequest, turn: ActingTurn) -> None:
    selection = _repeats(request, turn)
    if selection.ask_first or selection.off_period:
        turn.confirm(about(turn.scope, "confirm_skip", selection.rows), selection.rows)
    move_on(turn, selection.rows, task_writes.skip, "skipped", "skipped_last")


def pause(request: TaskRequest, turn: ActingTurn) -> None:
    selection = _repeats(request, turn)
    rows, words = selection.rows, request.when or request.until
    if not words:
        turn.need("when", about(turn.scope, "ask_pause", rows))
    until = _resumption(words, turn)
    changes = [schedules.paused_columns(row, until) for row in rows]
    if ending := [row for row, columns in zip(rows, changes, strict=True) if columns is None]:
        turn.stop(about(turn.scope, "ends_before_then", ending))
    if selection.ask_first:
        turn.confirm(about(turn.scope, "confirm_pause", rows, words=[words]), rows)
    for row, columns in zip(rows, changes, strict=True):
        turn.scope.journal.update(row, snoozed_until=None, **columns or {})
    turn.tell(about(turn.scope, "paused", rows))


def _resumption(words: str, turn: ActingTurn) -> datetime:
    try:
        return dates.resumption(words, turn.now)
    except UnreadableDate:
        turn.need("when", plain("unreadable_date", words))


def _repeats(request: TaskRequest, turn: ActingTurn) -> Selection:
    selection = select(request, turn)
    if once := [row for row in selection.rows if row.done or not row.repeat]:
        turn.tell(about(turn.scope, "does_not_repeat", once))
    selection.rows = [row for row in selection.rows if row.repeat and not row.done]
    if not selection.rows:
        turn.stop(None)
    return selection


def move_on(
    turn: ActingTurn,
    rows: Sequence[TaskRow],
    write: Callable[[Scope, TaskRow], None],
    moved: str,
    finished: str,
) -> None:
    """Completes or skips each task, and tells which occurrence that was. Takes both outcomes."""
    were = {row.id: Series.of(row) for row in rows}
    for row in rows:
        write(turn.scope, row)
    if ended := [row for row in rows if row.done]:
        turn.tell(about(turn.scope, finished, ended))
    going_on = [row for row in rows if not row.done]
    for row in going_on[: turn.page_size]:
        occurrence = schedules.passed(were[row.id], row)
        turn.tell(OccurrenceResult(**dict(about(turn.scope, moved, [row])), occurrence=occurrence))
    if rest := going_on[turn.page_size :]:
        turn.tell(about(turn.scope, moved, rest))


def is_too_soon(turn: ActingTurn, row: TaskRow, *, again: bool) -> bool:
    """Whether a tick now would plainly be of an occurrence other than the current one."""
    if (series := Series.of(row)) is None:
        return False
    now, last = turn.now.astimezone(series.zone), history.latest(turn.scope, row)
    since = now - last.at if last and last.what == "done" else timedelta.max
    if again and last and last.by == turn.scope.user.id and since < JUST_NOW:
        return False
    due, gap = series.start_of(series.due), series.gap()
    is_early = due.date() > now.date() or due - now > gap / 2
    return (series.is_daily_or_faster and is_early) or since < gap / 2
