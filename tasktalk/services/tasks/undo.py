"""Reverses a recorded change, leaving alone whatever has been changed since."""

from collections.abc import Collection
from typing import cast

from pydantic import BaseModel
from sqlalchemy import false
from sqlmodel import col, select

from tasktalk import clock
from tasktalk.protocol import Json
from tasktalk.services import memories
from tasktalk.services.shopping import aisles
from tasktalk.services.tasks import (
    assigning,
    deleted,
    history,
    lists,
    members,
    ordering,
    search,
    sharing,
    steps,
)
from tasktalk.services.tasks.models import MAX_LISTS
from tasktalk.services.tasks.search import Filter
from tasktalk.services.transaction.journal import (
    AISLES,
    BATCH,
    HISTORY,
    MEMBERS,
    MEMORIES,
    ORDER,
    Entry,
    Row,
    mirrored,
    snapshot,
)
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ChangeRow, ListRow, MemberRow, TaskRow

UNDO_WINDOW_SECS = deleted.KEPT_SECS
ROWS_A_QUERY = 5_000
MAX_NAMED = 100
OUTCOMES = ("removed", "restored", "reverted", "left_alone")
_REVERSALS = {MEMORIES: memories.reverse, ORDER: ordering.reverse, AISLES: aisles.reverse}


class Undone(BaseModel):
    """Titles of tasks and names of lists, by what became of them."""

    removed: list[str] = []
    restored: list[str] = []
    reverted: list[str] = []
    left_alone: list[str] = []
    unlisted: dict[str, int] = {}
    """How many more there are of each, beyond the first `MAX_NAMED`."""
    task_ids: list[int] = []
    members: list[sharing.Reversal] = []

    def add(self, outcome: str, names: list[str], count: int = 0) -> None:
        """`count` is given if there are more than are named."""
        getattr(self, outcome).extend(names)
        if count > len(names):
            self.unlisted[outcome] = self.unlisted.get(outcome, 0) + count - len(names)


def undo_last(scope: Scope) -> Undone | None:
    if unsealed := scope.journal.take_entries():  # "add milk, no, undo that"
        return _reverse(scope, unsealed, undoable=False)
    latest = scope.session.exec(
        select(ChangeRow)
        .where(ChangeRow.user_id == scope.user.id, col(ChangeRow.undone) == false())
        .order_by(col(ChangeRow.id).desc())
        .limit(1)
    ).first()
    if latest is None or latest.created_at < clock.now() - UNDO_WINDOW_SECS:
        return None
    scope.journal.undone_ids.append(latest.id)
    return undo(scope, latest.id)


def undo_request(scope: Scope, request_id: str) -> Undone | None:
    """Reverses what one request wrote, whatever the user has done since."""
    mine = select(ChangeRow).where(ChangeRow.user_id == scope.user.id)
    change = scope.session.exec(mine.where(ChangeRow.request_id == request_id)).first()
    if change is None or change.undone or change.created_at < clock.now() - UNDO_WINDOW_SECS:
        return None
    return undo(scope, change.id)


def undo(scope: Scope, change_id: int) -> Undone:
    change = scope.session.get(ChangeRow, change_id)
    if change is None or change.undone:
        return Undone()
    change.undone = True
    return _reverse(scope, cast(list[Entry], change.entries), undoable=False)


def redo(scope: Scope, change_id: int) -> None:
    """Takes an undo back."""
    change = scope.session.get_one(ChangeRow, change_id)
    change.undone = False
    entries = cast(list[Entry], change.entries)
    _reverse(scope, [mirrored(entry) for entry in reversed(entries)], undoable=False)


def take_back(scope: Scope, change_id: int, task_ids: Collection[int] | None = None) -> Undone:
    """Reverses a change, or its part in some tasks, as a new change that can itself be undone."""
    entries = _entries(scope, change_id)
    if task_ids is not None:
        entries = [entry for entry in entries if _task_of(entry) in task_ids]
    return _reverse(scope, entries, undoable=True)


def drop_if_made_in_vain(scope: Scope, change_id: int, list_id: int) -> None:
    """Removes a list that the change made, if nothing is left on it."""
    made = (entry for entry in _entries(scope, change_id) if entry["before"].get("deleted"))
    chosen = [entry for entry in made if (entry["table"], entry["id"]) == ("lists", list_id)]
    _reverse(scope, chosen, undoable=True)


def task_ids_in(scope: Scope, change_id: int) -> set[int]:
    return {entry["id"] for entry in _entries(scope, change_id) if entry["table"] == "tasks"}


def _task_of(entry: Entry) -> int | None:
    return entry["id"] if entry["table"] in ("tasks", ORDER) else entry["after"].get("task_id")


def _entries(scope: Scope, change_id: int) -> list[Entry]:
    change = scope.session.get(ChangeRow, change_id)
    return cast(list[Entry], change.entries) if change and not change.undone else []


def _reverse(scope: Scope, entries: list[Entry], *, undoable: bool) -> Undone:
    undone = Undone()
    rows = _rows_of(scope, entries)
    lists_before = {entry["id"]: entry["before"] for entry in entries if entry["table"] == "lists"}
    leaving = {entry["id"] for entry in entries if _is_leaving(scope, entry)}
    kept_ids: set[int | None] = set()
    for entry in sorted(entries, key=_stage):
        if entry["table"] == HISTORY:
            if _task_of(entry) not in kept_ids:
                history.reverse(scope, entry, undoable=undoable)
            continue
        if reverse := _REVERSALS.get(entry["table"]):
            is_back = reverse(scope, entry, undoable=undoable)
            (undone.reverted if is_back else undone.left_alone).append(_name(entry["after"]))
            continue
        if entry["table"] == MEMBERS:
            if reversal := sharing.reverse(scope, entry, lists_before, undoable=undoable):
                undone.members.append(reversal)
            else:
                undone.left_alone.append(_name(entry["after"]))
            continue
        if entry["table"] == BATCH:
            done = scope.journal.reverse_batch(entry, scope.lists)
            undone.add(
                "restored" if entry["after"]["deleted"] else "removed", done.titles, done.total
            )
            undone.left_alone += done.left_alone
            continue
        row = rows.get((entry["table"], entry["id"]))
        fields = _reversal(scope, row, entry, lists_before, leaving) if row else None
        if row is None or fields is None:
            kept_ids.add(_task_of(entry))
            undone.left_alone.append(_name(entry["after"]))
            continue
        scope.journal.update(row, undoable=undoable, **fields)
        was_deleted = entry["after"]["deleted"]
        outcome = "removed" if row.deleted else "restored" if was_deleted else "reverted"
        if isinstance(row, TaskRow):
            undone.add(outcome, [row.title])
            undone.task_ids += [] if row.deleted else [row.id]
            continue
        scope.list_written(row)
        undone.add(outcome, [row.name])
        if outcome == "restored":
            _name_its_tasks(scope, row, undone)
    tasks = [row for row in rows.values() if isinstance(row, TaskRow) and row.id not in kept_ids]
    assigning.mend(scope, tasks, undoable=undoable)
    steps.mend(scope, tasks, undoable=undoable)
    return _shortened(undone)


def _name_its_tasks(scope: Scope, home: ListRow, undone: Undone) -> None:
    rows = search.page_after(scope, Filter(list_id=home.id, done=None), 0, MAX_NAMED)
    undone.add("restored", [row.title for row in rows], lists.size(scope, home))
    undone.task_ids += [row.id for row in rows]


def _shortened(undone: Undone) -> Undone:
    for outcome in OUTCOMES:
        names = getattr(undone, outcome)
        undone.add(outcome, [], len(names) - MAX_NAMED)
        del names[MAX_NAMED:]
    return undone


def _rows_of(scope: Scope, entries: list[Entry]) -> dict[tuple[str, int], Row]:
    scope.lists  # noqa: B018 - takes the lists' locks before their rows are read
    rows: dict[tuple[str, int], Row] = {}
    for start in range(0, len(entries), ROWS_A_QUERY):
        batch = entries[start : start + ROWS_A_QUERY]
        task_ids = [entry["id"] for entry in batch if entry["table"] == "tasks"]
        list_ids = [entry["id"] for entry in batch if entry["table"] == "lists"]
        found_tasks = scope.session.exec(select(TaskRow).where(col(TaskRow.id).in_(task_ids)))
        rows |= {("tasks", row.id): row for row in found_tasks}
        found_lists = scope.session.exec(select(ListRow).where(col(ListRow.id).in_(list_ids)))
        rows |= {("lists", row.id): row for row in found_lists}
    return rows


def _stage(entry: Entry) -> int:
    """A list and its members come back before its tasks do, and go after they have gone."""
    if entry["table"] in ("tasks", BATCH):
        return 2
    if entry["table"] in (HISTORY, ORDER, AISLES):
        return 3 if entry["table"] == HISTORY else 1
    if entry["table"] == MEMBERS:
        return 1 if entry["before"]["standing"] == "member" else 3
    return 4 if entry["before"].get("deleted") else 0


def _is_leaving(scope: Scope, entry: Entry) -> bool:
    """Whether reversing it takes the user off a list that they joined."""
    joined = {"user_id": scope.user.id, "standing": "member"}
    return entry["table"] == MEMBERS and joined.items() <= entry["after"].items()


def _reversal(
    scope: Scope, row: Row, entry: Entry, lists_before: dict[int, Json], leaving: set[int]
) -> Json | None:
    """The fields to set, or None if the row must be left alone."""
    now, before = snapshot(row), entry["before"]
    if any(now[field] != value for field, value in entry["after"].items() if field in now):
        return None
    if isinstance(row, TaskRow):
        homes = {row.list_id, before.get("list_id", row.list_id)}
        # The same change may have made a list and deleted it again.
        if all(key in scope.lists or lists_before.get(key, {}).get("deleted") for key in homes):
            return before
        is_orphaned = before.get("deleted") is False and deleted.is_on_deleted_list(scope, row)
        return before | {"list_id": scope.default_list.id} if is_orphaned else None
    if scope.session.get(MemberRow, (scope.user.id, row.id)) is None:
        return None
    if before.get("deleted"):
        is_in_use = lists.size(scope, row) or members.others_on(scope, row)
        return None if is_in_use and not entry.get("is_restoring") else before
    if row.deleted and _is_anyone_full(scope, row, leaving):
        return None
    name = before.get("name", row.name)
    twin = lists.named_exactly(scope, name)
    # A twin that came by the name in the same change is about to give it up.
    is_free = twin is None or twin.id in lists_before or twin.id in leaving
    if is_free and not lists.member_using(scope, row, name):
        return before
    return before | {"name": lists.free_name(scope, row, deleted.RESTORED)} if row.deleted else None


def _is_anyone_full(scope: Scope, row: ListRow, leaving: set[int]) -> bool:
    everyone = [scope, *(scope.of_member(user.id) for user in members.others_on(scope, row))]
    return any(len(one.lists.keys() - leaving) >= MAX_LISTS for one in everyone)


def _name(fields: dict[str, str]) -> str:
    return fields.get("title") or fields["name"]
