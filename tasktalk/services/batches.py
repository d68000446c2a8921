"""Adds tens of thousands of tasks, and takes them back, while other writers wait.

An ORM object and a journal entry for each would take too long, so these are plain rows, and one
entry holds a short digest of each.
"""

import hashlib
from collections import namedtuple
from collections.abc import Collection, Iterable, Sequence
from operator import attrgetter
from typing import Any, cast

from sqlalchemy import Executable, func, inspect, select, update
from sqlmodel import Session, col

from tasktalk.protocol import Json
from tasktalk.services import feed
from tasktalk.services.reminders import alarms
from tasktalk.storage.bulk import insert_all
from tasktalk.storage.tables import TaskRow

ROWS_A_QUERY = 5_000

_COLUMNS = list(inspect(TaskRow).columns)
_UNCOMPARED = ("version", "deleted", "updated_at")
_COMPARED = [column.name for column in _COLUMNS if column.name not in _UNCOMPARED]
_Plain = namedtuple("_Plain", [column.name for column in _COLUMNS])  # type: ignore[misc]
_ID = col(TaskRow.id)


def add(session: Session, new: Sequence[Json]) -> Json:
    """Gives what the journal must keep of them. Their lists are locked."""
    session.flush()
    last_id = session.scalar(select(func.max(_ID))) or 0
    insert_all(session, TaskRow, [{**columns, "version": 1, "deleted": False} for columns in new])
    on_these_lists = col(TaskRow.list_id).in_({columns["list_id"] for columns in new})
    rows = _plain(session, select(*_COLUMNS).where(last_id < _ID, on_these_lists).order_by(_ID))
    for row in rows:
        alarms.task_added(session, row)
        feed.task_changed(session, row.id, row.list_id)
    ids = [row.id for row in rows]
    return {"deleted": False, "ids": ids, "fields": _COMPARED, "digests": _digests(rows, _COMPARED)}


def reverse(session: Session, kept: Json, list_ids: Collection[int]) -> tuple[list[str], list[str]]:
    """Deletes them, or brings them back. Gives the titles of those, then of any changed since."""
    expected = dict(zip(kept["ids"], kept["digests"], strict=True))
    reversed_titles: list[str] = []
    changed_titles: list[str] = []
    for start in range(0, len(expected), ROWS_A_QUERY):
        some = _ID.in_(kept["ids"][start : start + ROWS_A_QUERY])
        rows = _plain(session, select(*_COLUMNS).where(some).order_by(_ID))
        untouched = []
        for row, digest in zip(rows, _digests(rows, kept["fields"]), strict=True):
            if row.list_id not in list_ids:  # even its title is no longer the user's to see
                continue
            if (digest, row.deleted) == (expected[row.id], kept["deleted"]):
                untouched.append(row.id)
                reversed_titles.append(row.title)
            elif not row.deleted:
                changed_titles.append(row.title)
        _set_deleted(session, untouched, not kept["deleted"])
    return reversed_titles, changed_titles


def _set_deleted(session: Session, ids: list[int], deleted: bool) -> None:
    change = update(TaskRow).where(_ID.in_(ids)).execution_options(synchronize_session="fetch")
    change = change.values(deleted=deleted, version=TaskRow.version + 1)
    for row in _plain(session, change.returning(*_COLUMNS)):
        alarms.task_changed(session, row, ["deleted"])
        feed.task_changed(session, row.id, row.list_id)


def _plain(session: Session, statement: Executable) -> list[TaskRow]:
    """Tuples that read like a TaskRow, and can't be changed."""
    return cast(list[TaskRow], list(map(_Plain._make, cast(Any, session).exec(statement))))


def _digests(rows: Iterable[TaskRow], fields: Sequence[str]) -> list[str]:
    values = attrgetter(*fields)
    return [hashlib.blake2b(ascii(values(row)).encode(), digest_size=6).hexdigest() for row in rows]
