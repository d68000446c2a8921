"""Writes tasks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import datetime

from tasktalk.errors import Conflict, Invalid
from tasktalk.protocol import Json
from tasktalk.services.shopping import aisles
from tasktalk.services.tasks import (
    additions,
    assigning,
    history,
    members,
    ordering,
    schedules,
    search,
    steps,
)
from tasktalk.services.tasks.models import MAX_TASKS, Aisle, TaskFields, details_of
from tasktalk.services.text.stems import stems_of, title_hash
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, TaskRow

_LONGEST_TIMER_SECS = 12 * 3600
"""A timer that is moved further off becomes a plain task, which waits to be ticked."""


class TooManyTasks(Invalid):
    def __init__(self) -> None:
        super().__init__("error.too_many_tasks", limit=MAX_TASKS)


def check_room(scope: Scope, more: int) -> None:
    if search.count(scope, search.Filter(done=None)) + more > MAX_TASKS:
        raise TooManyTasks


def check_others_room(scope: Scope, list_ids: Iterable[int]) -> bool:
    """A task on a shared list counts for each member. Takes a list's id for each new task.

    Gives whether any of the lists has another member.
    """
    by_list = Counter(list_ids)
    by_member: Counter[str] = Counter()
    for user_id, list_id in members.others_with(scope, by_list):
        by_member[user_id] += by_list[list_id]
    for user_id, more in by_member.items():
        check_room(Scope(scope.session, user_id), more)
    return bool(by_member)


def add(scope: Scope, new: Sequence[tuple[ListRow, TaskFields]]) -> list[TaskRow]:
    """The caller has called `check_room`, before making any list for these."""
    is_shared = check_others_room(scope, (home.id for home, _ in new))
    parents = Counter((fields.parent_id, home.id) for home, fields in new)
    for (parent_id, list_id), count in parents.items():
        if parent_id is not None:
            steps.check_parent(scope, parent_id, list_id, count=count)
    rows = [
        TaskRow(
            list_id=home.id,
            parent_id=fields.parent_id,
            added_by=scope.user.id,
            **details_of(fields),
            rings_for=scope.user.id,
            **title_columns(fields.title),
            **_done_columns(scope, fields.done),
            **schedules.new_columns(scope, fields.due, fields.repeat),
            **assigning.columns(scope, fields, home.id),
        )
        for home, fields in new
    ]
    scope.journal.insert(*rows)
    ordering.put_last(scope, rows)
    if is_shared:
        additions.tell_later(scope, rows)
    for row, (_, fields) in zip(rows, new, strict=True):
        assigning.tell(scope, row)
        if fields.aisle:
            _choose_aisle(scope, row, fields.aisle)
    for list_id in {row.list_id for row in rows}:
        aisles.guess_later(scope, list_id, (row.title for row in rows if row.list_id == list_id))
    return rows


def update(scope: Scope, row: TaskRow, fields: TaskFields, home: ListRow | None = None) -> bool:
    """Changes only the fields that were given; gives whether anything differed."""
    given, list_id = fields.model_fields_set, home.id if home else row.list_id
    is_moving, was = list_id != row.list_id, {"title": row.title, "assignee": row.assignee}
    columns: Json = {name: value for name, value in details_of(fields).items() if name in given}
    columns |= {"list_id": list_id} | assigning.columns(scope, fields, list_id, row)
    if "title" in given:
        columns |= title_columns(fields.title)
    if given & {"due", "repeat"}:
        columns |= schedules.changed_columns(scope, row, fields)
    if fields.parent_id is not None and (is_moving or fields.parent_id != row.parent_id):
        steps.check_parent(scope, fields.parent_id, list_id, row)
    if "parent_id" in given or is_moving:
        columns["parent_id"] = fields.parent_id
    for step in steps.below(scope, [row]) if is_moving else ():
        moved: Json = {"list_id": list_id} | assigning.columns(scope, TaskFields(), list_id, step)
        scope.journal.update(step, **moved | _reminder_columns(scope, step, moved))
    changed = scope.journal.update(row, **columns | _reminder_columns(scope, row, columns))
    if row.assignee != was["assignee"]:
        assigning.tell(scope, row)
    if is_moving or row.title != was["title"]:
        aisles.guess_later(scope, list_id, [row.title])
    if "aisle" in given:
        changed |= _choose_aisle(scope, row, fields.aisle)
    if "done" in given and fields.done != row.done:
        (complete if fields.done else reopen)(scope, row)
        return True
    return changed


def complete(scope: Scope, row: TaskRow, sparing: Sequence[TaskRow] = ()) -> None:
    """With its open steps. A repeat stays open and moves on, if it can, and its steps reopen."""
    _move_on(scope, row, "done", {one.id for one in sparing})


def skip(scope: Scope, row: TaskRow) -> None:
    """Passes over one occurrence of a repeat. The turn on a rota stays where it is."""
    if row.done or not row.repeat:
        raise Conflict("error.task_already_done" if row.done else "error.only_a_repeat_skips")
    _move_on(scope, row, "skipped", set())


def _move_on(scope: Scope, row: TaskRow, what: history.What, spared_ids: set[int]) -> None:
    _pass_occurrence(scope, row, what)
    for step in steps.below(scope, [row]):
        if not step.done and step.id not in spared_ids:
            _pass_occurrence(scope, step, what)
        if not row.done:
            reset(scope, step)


def _pass_occurrence(scope: Scope, row: TaskRow, what: history.What) -> None:
    columns = schedules.following_columns(row, scope.now, was_done=what == "done")
    if columns and what == "done":
        columns |= assigning.next_turn(row)
    history.add(scope, row, what)
    scope.journal.update(row, snoozed_until=None, **columns or _done_columns(scope, True))


def go_back(scope: Scope, row: TaskRow) -> None:
    """Takes back an open repeat's last tick or skip, so that that occurrence is due again."""
    if (entry := history.take_back(scope, row)) and entry.due:
        turn = assigning.turn_before(row) if entry.what == "done" else {}
        scope.journal.update(row, **schedules.back_columns(row, entry.due) | turn)


def snooze(scope: Scope, row: TaskRow, until: datetime) -> None:
    """A repeat's series, and the time of a task that rings ahead, stay as they are."""
    if row.due and (row.repeat or row.lead_minutes):
        scope.journal.update(row, snoozed_until=until.timestamp())
    else:
        update(scope, row, TaskFields(due=until.isoformat(timespec="seconds")))


def reopen(scope: Scope, row: TaskRow) -> None:
    """It was not done after all, so its entry leaves the history."""
    history.take_back(scope, row)
    reset(scope, row)


def reset(scope: Scope, row: TaskRow) -> None:
    """It is to be done again, so its entry stays in the history."""
    scope.journal.update(row, **_done_columns(scope, False))


def delete(scope: Scope, *rows: TaskRow) -> None:
    """With their steps."""
    for row in [*rows, *steps.below(scope, rows)]:
        scope.journal.update(row, deleted=True)


def _choose_aisle(scope: Scope, row: TaskRow, aisle: Aisle | None) -> bool:
    if aisle and not aisles.is_shopping(scope, row.list_id):
        raise Invalid("error.aisle_needs_shopping_list")
    return aisles.choose(scope, row.list_id, row.title, aisle)


def _reminder_columns(scope: Scope, row: TaskRow, columns: Json) -> Json:
    """Sets who is reminded if the assignee can't be: whoever assigned it or set its time."""
    changed = {name for name, value in columns.items() if value != getattr(row, name)}
    found: Json = {}
    if is_retimed := changed & {"due", "repeat", "lead_minutes"}:
        found["snoozed_until"] = None
        is_soon = abs((columns.get("due_epoch") or 0) - scope.now.timestamp()) < _LONGEST_TIMER_SECS
        found["is_timer"] = row.is_timer if is_soon else None
        if row.due and not columns.get("due", row.due):
            found["lead_minutes"] = None
    is_left_behind = (
        "list_id" in changed
        and row.rings_for
        and row.rings_for not in assigning.member_ids(scope, columns["list_id"])
    )
    if is_left_behind or ("assignee" in changed if columns["assignee"] else is_retimed):
        found["rings_for"] = scope.user.id
    return found


def title_columns(title: str) -> Json:
    stems = f" {' '.join(stems_of(title))} "
    return {"title": title, "title_hash": title_hash(title), "stems": stems}


def _done_columns(scope: Scope, done: bool) -> Json:
    return {"done": done, "done_at": scope.now.timestamp() if done else None}
