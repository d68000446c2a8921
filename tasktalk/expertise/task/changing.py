"""Completes, reopens and deletes tasks."""

from collections.abc import Sequence
from functools import partial

from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import repeats, timing
from tasktalk.expertise.task.models import TaskResult, about, deeds
from tasktalk.expertise.task.restoring import restore_named
from tasktalk.expertise.task.selection import select, without
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services.tasks import history, steps
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.storage.tables import TaskRow


def complete(request: TaskRequest, turn: ActingTurn) -> None:
    selection = select(request, turn)
    rows = [row for row in selection.rows if not row.done]
    along, kept = _steps_of(request, turn, rows)
    open_steps = [row for row in along if not row.done]
    question = question_before_completing(turn, rows, open_steps, again=request.another)
    if rows and (question or selection.ask_first or selection.off_period):
        turn.confirm(question or about(turn.scope, "confirm_complete", rows), rows + open_steps)
    tell(turn, "already_done", [row for row in selection.rows if row.done])
    tops, write = steps.topmost(turn.scope, rows), partial(task_writes.complete, sparing=kept)
    repeats.move_on(turn, rows, tops, write, ("advanced", "completed"))
    if len(tops) < len(rows):
        turn.talk_about(tops)


def _steps_of(
    request: TaskRequest, turn: ActingTurn, rows: list[TaskRow]
) -> tuple[list[TaskRow], list[TaskRow]]:
    """The steps that go along with these tasks, and those that the person wants kept."""
    below = steps.below(turn.scope, rows)
    others = {row.id for row in without(turn.scope, below, request.keep)[0]} - {*request.spared}
    # "Clear the ticked ones" means no step that is open.
    kept = [row for row in below if row.id not in others or (request.state and not row.done)]
    kept += [row for row in steps.below(turn.scope, kept) if row not in rows]
    kept_ids = {row.id for row in kept}
    return [row for row in below if row.id not in kept_ids], kept


def question_before_completing(
    turn: ActingTurn, rows: Sequence[TaskRow], open_steps: Sequence[TaskRow], *, again: bool = False
) -> TaskResult | None:
    """For a repeat that was not due, and for open steps. It first tells who last ticked it."""
    scope = turn.scope
    early = [row for row in rows if repeats.is_too_soon(turn, row, again=again)]
    ticks = [entry for row in early if (entry := history.latest(scope, row))]
    if ticks and not turn.call.approved:
        turn.tell(deeds(scope, "history", ticks))
    if open_steps:
        return about(scope, "confirm_with_steps", rows, words=[row.title for row in open_steps])
    return about(scope, "confirm_early", rows) if early else None


def reopen(request: TaskRequest, turn: ActingTurn) -> None:
    if restored := restore_named(request, turn):
        turn.revise(request, targets=[one for one in request.targets if one not in restored])
        if not request.targets:
            return
    selection = select(request, turn)
    ticked = [row for row in selection.rows if repeats.was_just_passed(turn, row)]
    rows = [row for row in selection.rows if row.done]
    if (named := rows + ticked) and (selection.ask_first or selection.off_period):
        turn.confirm(about(turn.scope, "confirm_reopen", named), named)
    tell(turn, "still_open", [row for row in selection.rows if not (row.done or row in ticked)])
    for row in rows:
        (task_writes.reset if request.is_reset else task_writes.reopen)(turn.scope, row)
    for row in ticked:
        task_writes.go_back(turn.scope, row)
    tell(turn, "reopened", rows)
    tell(turn, "due_again", ticked)


def delete(request: TaskRequest, turn: ActingTurn) -> None:
    selection = select(request, turn)
    if _means_one_occurrence(request, turn, selection.rows):
        skipping = TaskRequest(action="skip", due=request.due)
        turn.run(skipping.call(unsure=True, chosen={"": [row.id for row in selection.rows]}))
        return
    below, kept = _steps_of(request, turn, selection.rows)
    rows = selection.rows + below
    is_single = len(selection.rows) == 1 and all(row.done for row in below)
    is_plain = is_single and not selection.ask_first and not selection.off_period
    if turn.scope.user.confirm_deletes or not is_plain:
        turn.confirm(about(turn.scope, "confirm_delete", rows), rows)
    tell(turn, "deleted", rows)
    for row in steps.topmost(turn.scope, kept):
        task_writes.update(turn.scope, row, TaskFields(parent_id=None))
    task_writes.delete(turn.scope, *rows)


def _means_one_occurrence(request: TaskRequest, turn: ActingTurn, rows: list[TaskRow]) -> bool:
    """In "cancel swimming on Thursday", the other Thursdays are not meant."""
    if len(rows) > 1 or not rows[0].repeat or not request.targets or turn.call.named is not None:
        return False
    period = timing.period(request, turn)
    return bool(period and period.start and period.end and not period.repeating)


def tell(turn: ActingTurn, outcome: str, rows: list[TaskRow]) -> None:
    if rows:
        turn.tell(about(turn.scope, outcome, rows))
