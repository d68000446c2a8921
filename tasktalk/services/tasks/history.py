"""Who completed or skipped what, and when."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal, cast

from pydantic import BaseModel
from sqlalchemy import ColumnElement, false, func, tuple_
from sqlmodel import col, select

from tasktalk.services.tasks import search
from tasktalk.services.text.stems import title_hash
from tasktalk.services.transaction.journal import HISTORY
from tasktalk.services.transaction.journal import Entry as JournalEntry
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.rows import add_row
from tasktalk.storage.tables import HistoryRow, TaskRow

KEPT_SECS = 3 * 366 * 24 * 3600
PAGE_SIZE = 200
CURSOR = r"^([0-9]{1,12}(\.[0-9]{1,20})?_[0-9]{1,18})?$"

What = Literal["done", "skipped"]

_AT, _ID = col(HistoryRow.at), col(HistoryRow.id)
_STANDS = col(HistoryRow.deleted) == false()


class Entry(BaseModel):
    task_id: int
    title: str
    list: str
    by: str
    """A member's id. It is empty if their account has been deleted."""
    at: datetime
    what: What


class Page(BaseModel):
    entries: list[Entry]
    next: str | None


@dataclass(frozen=True)
class Filter:
    start: datetime | None = None
    end: datetime | None = None
    by: str | None = None
    list_ids: tuple[int, ...] | None = None
    task_ids: tuple[int, ...] | None = None
    stems: tuple[str, ...] = ()
    """Each is a word of the title."""
    title: str | None = None
    only_open: bool = False


def page(scope: Scope, where: Filter, cursor: str | None = None, size: int = PAGE_SIZE) -> Page:
    """The newest first. A task that has been deleted since is still there."""
    last_at, _, last_id = (cursor or "").partition("_")
    after = [tuple_(_AT, _ID) < (float(last_at), int(last_id))] if cursor else []
    query = select(HistoryRow, TaskRow.title, TaskRow.list_id).join(TaskRow)
    query = query.where(*_conditions(scope, where), *after).order_by(_AT.desc(), _ID.desc())
    found = scope.session.exec(query.limit(size + 1)).all()
    entries = [
        Entry(
            task_id=row.task_id,
            title=title,
            list=scope.lists[list_id].name,
            by=row.done_by,
            at=datetime.fromtimestamp(int(row.at), scope.zone),
            what=cast(What, row.what),
        )
        for row, title, list_id in found[:size]
    ]
    last = found[size - 1][0] if found[size:] else None
    return Page(entries=entries, next=f"{last.at!r}_{last.id}" if last else None)


def count(scope: Scope, where: Filter) -> int:
    query = select(func.count()).select_from(HistoryRow).join(TaskRow)
    return scope.session.exec(query.where(*_conditions(scope, where))).one()


def latest(scope: Scope, row: TaskRow) -> Entry | None:
    return next(iter(page(scope, Filter(task_ids=(row.id,)), size=1).entries), None)


def _conditions(scope: Scope, where: Filter) -> list[ColumnElement[bool]]:
    found = [_STANDS, col(TaskRow.list_id).in_(scope.lists)]
    found += (col(TaskRow.stems).contains(f" {one} ", autoescape=True) for one in where.stems)
    if where.start:
        found.append(where.start.timestamp() <= _AT)
    if where.end:
        found.append(where.end.timestamp() > _AT)
    if where.by is not None:
        found.append(col(HistoryRow.done_by) == where.by)
    if where.list_ids is not None:
        found.append(col(TaskRow.list_id).in_(where.list_ids))
    if where.task_ids is not None:
        found.append(search.has_id_in(where.task_ids))
    if where.title:
        found.append(col(TaskRow.title_hash) == title_hash(where.title))
    if where.only_open:
        found.append(col(TaskRow.done) == false())
    return found


def add(scope: Scope, task: TaskRow, what: What) -> None:
    deed = {"done_by": scope.user.id, "what": what, "at": scope.now.timestamp(), "due": task.due}
    _record(scope, add_row(scope.session, HistoryRow, task_id=task.id, **deed), task, deleted=False)


def take_back(scope: Scope, task: TaskRow) -> HistoryRow | None:
    """The entry that finished a task, or the last of a repeat that is open."""
    query = select(HistoryRow).where(HistoryRow.task_id == task.id, _STANDS)
    query = query.where(task.done_at == _AT) if task.done else query
    if row := scope.session.exec(query.order_by(_AT.desc(), _ID.desc()).limit(1)).first():
        row.deleted = True
        _record(scope, row.id, task, deleted=True)
    return row


def reverse(scope: Scope, entry: JournalEntry, *, undoable: bool) -> None:
    query = select(HistoryRow).join(TaskRow).where(col(TaskRow.list_id).in_(scope.lists))
    if row := scope.session.exec(query.where(entry["id"] == _ID)).first():
        row.deleted = entry["before"]["deleted"]
        scope.journal.record_reversal(entry, undoable=undoable)


def _record(scope: Scope, entry_id: int, task: TaskRow, *, deleted: bool) -> None:
    before, after = {"deleted": not deleted}, {"deleted": deleted, "task_id": task.id}
    scope.journal.record(JournalEntry(table=HISTORY, id=entry_id, before=before, after=after))
