"""Completes, reopens, updates, moves and deletes tasks."""

from datetime import datetime

from tasktalk.expertise import which_list
from tasktalk.expertise.references import points_at_a_list
from tasktalk.expertise.requests import ListRequest, TaskRequest
from tasktalk.expertise.task import timing
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.task.restoring import restore_named
from tasktalk.expertise.task.selection import select
from tasktalk.expertise.turn import ActingTurn
from tasktalk.protocol import Json
from tasktalk.services.tasks import lists, matching, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_NOTES_CHARS, TaskFields
from tasktalk.storage.tables import ListRow, TaskRow

_OUTCOMES = {
    "when": "rescheduled",
    "lead": "lead_set",
    "priority": "prioritised",
    "notes": "noted",
    "new_title": "renamed",
    "to_list": "moved",
}


def complete(request: TaskRequest, turn: ActingTurn) -> None:
    rows = _not_yet(request, turn, done=True)
    for row in rows:
        task_writes.complete(turn.scope, row)
    _tell(turn, "completed", [row for row in rows if row.done])
    _tell(turn, "advanced", [row for row in rows if not row.done])


def reopen(request: TaskRequest, turn: ActingTurn) -> None:
    if restored := restore_named(request, turn):
        turn.revise(request, targets=[one for one in request.targets if one not in restored])
        if not request.targets:
            return
    rows = _not_yet(request, turn, done=False)
    for row in rows:
        task_writes.reopen(turn.scope, row)
    _tell(turn, "reopened", rows)


def delete(request: TaskRequest, turn: ActingTurn) -> None:
    selection = select(request, turn)
    rows = selection.rows
    is_plain = len(rows) == 1 and not selection.ask_first and not selection.off_period
    if turn.scope.user.confirm_deletes or not is_plain:
        turn.confirm(about(turn.scope, "confirm_delete", rows), rows)
    _tell(turn, "deleted", rows)
    for row in rows:
        task_writes.delete(turn.scope, row)


def update(request: TaskRequest, turn: ActingTurn) -> None:
    if name := _list_to_rename(request, turn):
        renaming = ListRequest(action="rename", list_name=name, new_name=request.new_title)
        turn.run(renaming.call(unsure=turn.call.unsure))
        return
    selection = select(request, turn)
    rows = selection.rows
    if not request.changes_something and selection.off_period:
        # "Change the dentist for Monday": no such task is on Monday, so that is its new day.
        turn.revise(request, when=request.due, due="")
    if not request.changes_something:
        turn.call.chosen = {words: [row.id for row in rows] for words in request.targets or [""]}
        lacking = "to_list" if request.action == "move" else request.lacking
        turn.need(lacking, about(turn.scope, f"ask_{lacking}", rows))

    changes = [_fields(request, turn, row) for row in rows]
    home = which_list.destination(turn, request.to_list) if request.to_list else None
    said = {name: words for name in _OUTCOMES if (words := getattr(request, name))}
    if question := which_list.shared_guess(turn, request.to_list):
        turn.confirm(question.model_copy(update={"titles": [row.title for row in rows]}), rows)
    if selection.ask_first or selection.off_period:
        outcome = "confirm_change" if said else "confirm"
        outcome += f"_unset_{request.unset}" if request.unset else ""
        turn.confirm(about(turn.scope, outcome, rows, words=list(said.values())), rows)

    old_titles = [row.title for row in rows]
    new_home = which_list.made(turn, home) if home else None
    changed = [
        row
        for row, fields in zip(rows, changes, strict=True)
        if task_writes.update(turn.scope, row, fields, new_home)
    ]
    if new_home:
        turn.focus.list_id = new_home.id
    outcomes = {_OUTCOMES[name] for name in said}
    outcomes |= {f"unset_{request.unset}"} if request.unset else set()
    outcome = outcomes.pop() if len(outcomes) == 1 else "updated"
    if changed:
        turn.tell(about(turn.scope, outcome, changed, words=old_titles))
    changed_ids = {row.id for row in changed}
    _tell(turn, "unchanged", [row for row in rows if row.id not in changed_ids])
    finished = [row for row in rows if row.done and request.when]
    for row in finished:  # a new date means that it is to be done again
        task_writes.reopen(turn.scope, row)
    _tell(turn, "reopened", finished)


def _list_to_rename(request: TaskRequest, turn: ActingTurn) -> str | None:
    """A brain can't tell whether "rename camping to trip" is about a task or a list."""
    names = [*request.targets, *filter(None, [request.list_name])]
    is_renaming = request.new_title or request.lacking == "new_title"
    if is_renaming and all(map(points_at_a_list, names)) and (home := _list_as_it(turn)):
        return home.name
    if not request.new_title or len(names) != 1 or not lists.named_as_spoken(turn.scope, names[0]):
        return None
    is_a_task = request.targets and matching.match(turn.scope, names[0], search.Filter()).rows
    return None if is_a_task else names[0]


def _list_as_it(turn: ActingTurn) -> ListRow | None:
    """A list is "it" when it has just been made, renamed or read out."""
    last, task_ids = TaskRequest.of(turn.before.focus.last_call), turn.focus.task_ids
    was_read = last is not None and last.action == "read" and len(task_ids) > 1
    return which_list.talked_about(turn) if was_read or not task_ids else None


def _not_yet(request: TaskRequest, turn: ActingTurn, *, done: bool) -> list[TaskRow]:
    """The selected tasks that are not already in that state, once it is sure that they're meant."""
    selection = select(request, turn)
    rows = [row for row in selection.rows if row.done != done]
    already = [row for row in selection.rows if row.done == done]
    if rows and (selection.ask_first or selection.off_period):
        turn.confirm(about(turn.scope, f"confirm_{request.action}", rows), rows)
    _tell(turn, "already_done" if done else "still_open", already)
    return rows


def _fields(request: TaskRequest, turn: ActingTurn, row: TaskRow) -> TaskFields:
    fields: Json = {}
    due = search.due_of(turn.scope, row)
    if request.unset == "time":
        fields["due"] = due.date().isoformat() if isinstance(due, datetime) else row.due
    elif request.unset == "lead":
        fields["lead_minutes"] = None
    elif request.unset:
        fields[request.unset] = None
    if request.when or request.lead:
        schedule = timing.schedule(request, turn, due)
        if request.when:
            fields["due"] = schedule.due.isoformat() if schedule.due else None
        if request.lead:
            fields["lead_minutes"] = timing.lead_minutes(request, turn, schedule.due)
        if schedule.repeat:
            fields["repeat"] = schedule.repeat
    if request.priority:
        fields["priority"] = request.priority
    if request.new_title:
        fields["title"] = request.new_title
    if request.notes:  # added to, so that an earlier note is never lost
        earlier = None if request.unset == "notes" else row.notes
        fields["notes"] = f"{earlier}\n{request.notes}" if earlier else request.notes
        if len(fields["notes"]) > MAX_NOTES_CHARS:
            turn.stop(plain("notes_too_long", count=MAX_NOTES_CHARS))
    return TaskFields(**fields)


def _tell(turn: ActingTurn, outcome: str, rows: list[TaskRow]) -> None:
    if rows:
        turn.tell(about(turn.scope, outcome, rows))
