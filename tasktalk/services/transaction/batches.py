"""Adds tens of thousands of tasks, and takes them back, while other writers wait.

An ORM object and a journal entry for each would take too long. So all that can be is worked out
before the lock is taken, and one journal entry holds a short digest of each task.
"""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import repeat
from operator import itemgetter
from typing import Any, NamedTuple

from sqlalchemy import bindparam, func, select, update
from sqlmodel import Session, col

from tasktalk.protocol import Json
from tasktalk.services.reminders import alarms, imported
from tasktalk.services.reminders.times import Ring
from tasktalk.services.transaction import feed
from tasktalk.storage.bulk import insert_all, is_among
from tasktalk.storage.tables import TaskRow

MAX_NAMED = 100

_ID, _HOME, _VERSION = col(TaskRow.id), col(TaskRow.list_id), col(TaskRow.version)
_PLACED = ("id", "list_id", "version", "deleted", "updated_at", "added_by", "changed_by")
_SETTLED_LATE = ("rings_for", "uid", "parent_id", "position", "assignee", "rota")
_CONTENT = [name for name in TaskRow.model_fields if name not in (*_PLACED, *_SETTLED_LATE)]
_AS_JSON = ("labels", "rota", "exdates")


class NewTask(NamedTuple):
    list_name: str | None
    columns: Json
    digest: str
    ring: Ring | None
    place: int
    """In its file."""
    parent_place: int | None


class Reversed(NamedTuple):
    total: int
    titles: list[str]
    """The first of those that were reversed."""
    left_alone: list[str]


def digest_of(columns: Mapping[Any, Any], fields: Iterable[str] = _CONTENT) -> str:
    values = ascii(tuple(map(columns.get, fields)))
    return hashlib.blake2b(values.encode(), digest_size=6).hexdigest()


def add(session: Session, user_id: str, homes: list[int], new: Sequence[NewTask]) -> Json:
    """Gives what the journal must keep of them. `homes` has the id of each one's list."""
    session.flush()
    last_id = session.scalar(select(func.max(_ID))) or 0
    alike = {"version": 1, "deleted": False, "added_by": user_id}
    alike |= {"changed_by": user_id, "rings_for": user_id}
    values = {"list_id": homes} | _by_column(new)
    rows = list(zip(*values.values(), *map(repeat, alike.values()), strict=False))
    insert_all(session, TaskRow, [*values, *alike], rows)
    stored = select(_ID).where(last_id < _ID, _HOME.in_(set(homes)))
    ids = sorted(session.connection().scalars(stored).all())
    _link_steps(session, ids, new)
    rings = [(key, task.ring) for key, task in zip(ids, new, strict=True) if task.ring]
    assigned = {key for key, one in zip(ids, values.get("assignee", ()), strict=False) if one}
    imported.arm(session, user_id, [ring for ring in rings if ring[0] not in assigned])
    for row in session.scalars(select(TaskRow).where(is_among(_ID, assigned))) if assigned else ():
        alarms.task_added(session, row)
    _publish(session, zip(ids, homes, strict=True))
    digests = [task.digest for task in new]
    return {"deleted": False, "ids": ids, "lists": homes, "fields": _CONTENT, "digests": digests}


def _by_column(new: Sequence[NewTask]) -> dict[str, list[Any]]:
    """Without the columns that are empty throughout, which makes the insert much quicker."""
    every = [task.columns for task in new]
    values = {name: list(map(itemgetter(name), every)) for name in every[0]}
    for name in _AS_JSON:
        values[name] = [json.dumps(one) if one else None for one in values[name]]
    return {name: column for name, column in values.items() if column.count(None) < len(column)}


def _link_steps(session: Session, ids: list[int], new: Sequence[NewTask]) -> None:
    id_at = {task.place: key for key, task in zip(ids, new, strict=True)}
    links = [
        {"step": id_at[task.place], "parent": id_at[task.parent_place]}
        for task in new
        if task.parent_place is not None
    ]
    if links:
        link = update(TaskRow).where(bindparam("step") == _ID).values(parent_id=bindparam("parent"))
        session.connection().execute(link, links)


def reverse(session: Session, kept: Json, list_ids: Collection[int]) -> Reversed:
    """Deletes them, or brings them back. Their reminders stay, as a deleted task never rings."""
    session.flush()
    # Even the title of a task on another list is no longer the user's to see.
    theirs = (is_among(_ID, kept["ids"]), _HOME.in_(list_ids))
    # Release 0.1 kept no lists here: its digests cover them.
    places = kept.get("lists") or [None] * len(kept["ids"])
    changed: dict[int, str | None] = {}
    edited = select(TaskRow.__table__).where(*theirs, _VERSION > 1)  # type: ignore[attr-defined]
    if rows := session.connection().execute(edited.order_by(_ID)).mappings().all():
        expected = dict(zip(kept["ids"], zip(kept["digests"], places, strict=True), strict=True))
        for row in rows:
            digest, home = expected[row["id"]]
            is_same = digest == digest_of(row, kept["fields"]) and home in (None, row["list_id"])
            if not is_same or row["deleted"] != kept["deleted"]:
                changed[row["id"]] = None if row["deleted"] else row["title"]
    untouched = (*theirs, ~is_among(_ID, changed))
    first = select(col(TaskRow.title)).where(*untouched).order_by(_ID).limit(MAX_NAMED)
    titles = list(session.scalars(first))
    change = update(TaskRow).where(*untouched)
    change = change.values(deleted=not kept["deleted"], version=_VERSION + 1)
    done = session.connection().execute(change.returning(_ID, _HOME)).all()
    session.expire_all()
    _publish(session, done)
    return Reversed(len(done), titles, [title for title in changed.values() if title])


def _publish(session: Session, placed: Iterable[Sequence[int]]) -> None:
    by_list = defaultdict(list)
    for task_id, list_id in placed:
        by_list[list_id].append(task_id)
    for list_id, task_ids in by_list.items():
        feed.tasks_changed(session, task_ids, list_id)
