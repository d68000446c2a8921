"""Skips and pauses repeats, and doubts a tick of the wrong occurrence."""

from collections.abc import Callable, Sequence
from datetime import datetime, timedelta
from itertools import islice

from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import timing
from tasktalk.expertise.task.models import OccurrenceResult, about, deeds, plain
from tasktalk.expertise.task.selection import Selection, select
from tasktalk.expertise.turn import ActingTurn
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.dates import Period, UnreadableDate
from tasktalk.services.tasks import history, schedules
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.schedules import Series
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

JUST_NOW = timedelta(minutes=10)
NOT_BEGUN = timedelta(days=7)
"""A series never ticked and first due further off has no current occurrence to be mistaken."""


def skip(request: TaskRequest, turn: ActingTurn) -> None:
    turn.revise(request, due=request.due or request.when, when="")
    selection, period = select(request, turn), timing.period(request, turn)
    is_once = not any(row.repeat or row.done for row in selection.rows)
    if is_once and not selection.ask_first:  # to skip it is to cancel it
        ids = [row.id for row in selection.rows]
        turn.run(TaskRequest(action="delete").call(unsure=True, chosen={"": ids}))
        return
    selection = _repeats(turn, selection)
    rows, scope = selection.rows, turn.scope
    meant = [_occurrence_in(turn, row, period) for row in rows]
    lasts = (history.latest(scope, row) for row in rows if was_just_passed(turn, row))
    skips = (
        [] if request.another or period else [one for one in lasts if one and one.what == "skipped"]
    )
    if skips and not turn.call.approved:
        turn.tell(deeds(scope, "history", skips))
    if selection.ask_first or skips:
        turn.confirm(about(scope, "confirm_skip", rows), rows)
    for row, columns in zip(rows, meant, strict=True):
        scope.journal.update(row, **columns)
    move_on(turn, rows, rows, task_writes.skip, ("skipped", "skipped_last"))


def _occurrence_in(turn: ActingTurn, row: TaskRow, period: Period | None) -> Json:
    """What brings a missed repeat up to the day named. Ends the call if that is not its next."""
    series = Series.of(row)
    if series is None or period is None or period.holds(series.due):
        return {}
    is_missed = series.start_of(series.due) < turn.now
    later = [series.last_before(turn.now), *islice(series.after(turn.now), 1)] if is_missed else []
    if (due := next(filter(period.holds, later), None)) is None:
        turn.stop(about(turn.scope, "skips_only_next", [row]))
    return schedules.due_columns(due, series.zone)


def pause(request: TaskRequest, turn: ActingTurn) -> None:
    selection = _repeats(turn, select(request, turn))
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
    turn.tell(about(turn.scope, "paused" if any(changes) else "unchanged", rows))


def _resumption(words: str, turn: ActingTurn) -> datetime:
    try:
        return dates.resumption(words, turn.now)
    except UnreadableDate:
        turn.need("when", plain("unreadable_date", words))


def _repeats(turn: ActingTurn, selection: Selection) -> Selection:
    if once := [row for row in selection.rows if row.done or not row.repeat]:
        turn.tell(about(turn.scope, "does_not_repeat", once))
    selection.rows = [row for row in selection.rows if row.repeat and not row.done]
    if not selection.rows:
        turn.stop(None)
    return selection


def move_on(
    turn: ActingTurn,
    rows: Sequence[TaskRow],
    topmost: Sequence[TaskRow],
    write: Callable[[Scope, TaskRow], None],
    outcomes: tuple[str, str],
) -> None:
    """Completes or skips the topmost, which take their steps along, and tells of each task.

    The outcomes are for a repeat that has moved on, and for a task that is over.
    """
    were, (moved, finished) = {row.id: Series.of(row) for row in rows}, outcomes
    for row in topmost:
        write(turn.scope, row)
    if ended := [row for row in rows if row.done]:
        turn.tell(about(turn.scope, finished, ended))
    going_on = [row for row in rows if row.repeat and not row.done]
    for row in going_on[: turn.page_size]:
        occurrence = schedules.passed(were[row.id], row)
        turn.tell(OccurrenceResult(**dict(about(turn.scope, moved, [row])), occurrence=occurrence))
        if row.rota:
            turn.tell(about(turn.scope, "whose_turn", [row]))
    if rest := going_on[turn.page_size :]:
        turn.tell(about(turn.scope, moved, rest))


def was_just_passed(turn: ActingTurn, row: TaskRow) -> bool:
    """Whether it is an open repeat that was ticked or skipped less than half a gap ago."""
    series = None if row.done else Series.of(row)
    last = history.latest(turn.scope, row) if series else None
    return bool(series and last and turn.now - last.at < series.gap() / 2)


def is_too_soon(turn: ActingTurn, row: TaskRow, *, again: bool) -> bool:
    """Whether a tick now would plainly be of an occurrence other than the current one."""
    if (series := Series.of(row)) is None:
        return False
    now, last = turn.now.astimezone(series.zone), history.latest(turn.scope, row)
    since = now - last.at if last else timedelta.max
    if again and last and last.by == turn.scope.user.id and since < JUST_NOW:
        return False
    due, gap = series.start_of(series.due), series.gap()
    if last is None and due - now > NOT_BEGUN:
        return False
    is_early = due.date() > now.date() or due - now > gap / 2
    return (series.is_daily_or_faster and is_early) or since < gap / 2
