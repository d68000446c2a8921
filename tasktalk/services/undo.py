"""Reverses a recorded change, leaving alone whatever has been changed since."""

import time
from collections.abc import Collection
from typing import cast

from pydantic import BaseModel
from sqlalchemy import false
from sqlmodel import col, select

from tasktalk.protocol import Json
from tasktalk.services import lists, members, memories, sharing
from tasktalk.services.journal import BATCH, MEMBERS, MEMORIES, Entry, Row, snapshot
from tasktalk.services.models import MAX_LISTS
from tasktalk.services.scope import Scope
from tasktalk.services.search import Filter, count
from tasktalk.storage.tables import ChangeRow, ListRow, MemberRow, TaskRow

UNDO_WINDOW_SECS = 30 * 24 * 3600
ROWS_A_QUERY = 5_000
MAX_NAMED = 100
OUTCOMES = ("removed", "restored", "reverted", "left_alone")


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


def undo_last(scope: Scope) -> Undone | None:
    if unsealed := scope.journal.take_entries():  # "add milk, no, undo that"
        return _reverse(scope, unsealed, undoable=False)
    latest = scope.session.exec(
        select(ChangeRow)
        .where(ChangeRow.user_id == scope.user.id, col(ChangeRow.undone) == false())
        .order_by(col(ChangeRow.id).desc())
        .limit(1)
    ).first()
    if latest is None or latest.created_at < time.time() - UNDO_WINDOW_SECS:
        return None
    scope.journal.undone_ids.append(latest.id)
    return undo(scope, latest.id)


def undo_request(scope: Scope, request_id: str) -> Undone | None:
    """Reverses what one request wrote, whatever the user has done since."""
    mine = select(ChangeRow).where(ChangeRow.user_id == scope.user.id)
    change = scope.session.exec(mine.where(ChangeRow.request_id == request_id)).first()
    if change is None or change.undone or change.created_at < time.time() - UNDO_WINDOW_SECS:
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
    mirrored = [
        Entry(
            table=entry["table"],
            id=entry["id"],
            before={field: entry["after"][field] for field in entry["before"]},
            after=entry["after"] | entry["before"],
        )
        for entry in change.entries
    ]
    _reverse(scope, mirrored, undoable=False)


def take_back(scope: Scope, change_id: int, task_ids: Collection[int] | None = None) -> Undone:
    """Reverses a change, or its part in some tasks, as a new change that can itself be undone."""
    entries = _entries(scope, change_id)
    if task_ids is not None:
        wanted = {("tasks", task_id) for task_id in task_ids}
        entries = [entry for entry in entries if (entry["table"], entry["id"]) in wanted]
    return _reverse(scope, entries, undoable=True)


def drop_if_made_in_vain(scope: Scope, change_id: int, list_id: int) -> None:
    """Removes a list that the change made, if nothing is left on it."""
    made = (entry for entry in _entries(scope, change_id) if entry["before"].get("deleted"))
    chosen = [entry for entry in made if (entry["table"], entry["id"]) == ("lists", list_id)]
    _reverse(scope, chosen, undoable=True)


def _entries(scope: Scope, change_id: int) -> list[Entry]:
    change = scope.session.get(ChangeRow, change_id)
    return cast(list[Entry], change.entries) if change and not change.undone else []


def _reverse(scope: Scope, entries: list[Entry], *, undoable: bool) -> Undone:
    undone = Undone()
    rows = _rows_of(scope, entries)
    lists_before = {entry["id"]: entry["before"] for entry in entries if entry["table"] == "lists"}
    leaving = {entry["id"] for entry in entries if _is_leaving(scope, entry)}
    for entry in sorted(entries, key=_stage):
        if entry["table"] == MEMORIES:
            is_back = memories.reverse(scope, entry, undoable=undoable)
            (undone.reverted if is_back else undone.left_alone).append(_name(entry["after"]))
            continue
        if entry["table"] == MEMBERS:
            if reversal := sharing.reverse(scope, entry, lists_before, undoable=undoable):
                undone.members.append(reversal)
            else:
                undone.left_alone.append(_name(entry["after"]))
            continue
        if entry["table"] == BATCH:
            titles, left_alone = scope.journal.reverse_batch(entry, scope.lists)
            (undone.restored if entry["after"]["deleted"] else undone.removed).extend(titles)
            undone.left_alone += left_alone
            continue
        row = rows.get((entry["table"], entry["id"]))
        if row is None or not _may_reverse(scope, row, entry, lists_before, leaving):
            undone.left_alone.append(_name(entry["after"]))
            continue
        scope.journal.update(row, undoable=undoable, **entry["before"])
        if isinstance(row, ListRow):
            scope.lists_changed()
        elif not row.deleted:
            undone.task_ids.append(row.id)
        was_deleted = entry["after"]["deleted"]
        names = (
            undone.removed if row.deleted else undone.restored if was_deleted else undone.reverted
        )
        names.append(row.name if isinstance(row, ListRow) else row.title)
    return _shortened(undone)


def _shortened(undone: Undone) -> Undone:
    for outcome in OUTCOMES:
        names = getattr(undone, outcome)
        if len(names) > MAX_NAMED:
            undone.unlisted[outcome] = len(names) - MAX_NAMED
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
    if entry["table"] == MEMBERS:
        return 1 if entry["before"]["standing"] == "member" else 3
    return 4 if entry["before"].get("deleted") else 0


def _is_leaving(scope: Scope, entry: Entry) -> bool:
    """Whether reversing it takes the user off a list that they joined."""
    joined = {"user_id": scope.user.id, "standing": "member"}
    return entry["table"] == MEMBERS and joined.items() <= entry["after"].items()


def _may_reverse(
    scope: Scope, row: Row, entry: Entry, lists_before: dict[int, Json], leaving: set[int]
) -> bool:
    now = snapshot(row)
    if any(now[field] != value for field, value in entry["after"].items() if field in now):
        return False
    before = entry["before"]
    if isinstance(row, TaskRow):
        homes = {row.list_id, before.get("list_id", row.list_id)}
        # The same change may have made a list and deleted it again.
        return all(key in scope.lists or lists_before.get(key, {}).get("deleted") for key in homes)
    if scope.session.get(MemberRow, (scope.user.id, row.id)) is None:
        return False
    if before.get("deleted"):
        is_empty = count(scope, Filter(list_id=row.id, done=None)) == 0
        return is_empty and not members.others_on(scope, row)
    name = before.get("name", row.name)
    if lists.member_using(scope, row, name) or (
        row.deleted and _is_anyone_full(scope, row, leaving)
    ):
        return False
    twin = lists.named_exactly(scope, name)
    # A twin that came by the name in the same change is about to give it up.
    return twin is None or twin.id in lists_before or twin.id in leaving


def _is_anyone_full(scope: Scope, row: ListRow, leaving: set[int]) -> bool:
    everyone = [scope, *(scope.of_member(user.id) for user in members.others_on(scope, row))]
    return any(len(one.lists.keys() - leaving) >= MAX_LISTS for one in everyone)


def _name(fields: dict[str, str]) -> str:
    return fields.get("title") or fields["name"]
