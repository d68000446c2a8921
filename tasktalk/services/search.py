"""Reads tasks."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import ColumnElement, Integer, bindparam, false, func, true
from sqlmodel import col, select

from tasktalk.errors import NotFound
from tasktalk.services.dates import Due, Period
from tasktalk.services.models import Task, parse_due
from tasktalk.services.scope import Scope
from tasktalk.storage.tables import TaskRow

# A day is stored as its start in the zone where it was set, which may not be the reader's.
ZONE_SLACK_SECS = 2 * 24 * 3600
READING_ORDER = (col(TaskRow.due_epoch).asc().nulls_last(), col(TaskRow.id))


@dataclass(frozen=True)
class Filter:
    list_id: int | None = None
    done: bool | None = False
    period: Period | None = None
    """Of the due date; or, among finished tasks, of when they were finished."""
    priority: str | None = None
    ids: tuple[int, ...] | None = None
    stems: tuple[str, ...] = ()
    """Each begins a word of the title."""


def view(scope: Scope, row: TaskRow) -> Task:
    fields = {name: getattr(row, name) for name in Task.model_fields if name != "list"}
    return Task(list=scope.lists[row.list_id].name, **fields)


def views(scope: Scope, rows: Iterable[TaskRow]) -> list[Task]:
    return [view(scope, row) for row in rows]


def due_of(scope: Scope, row: TaskRow) -> Due | None:
    return parse_due(row.due, scope.zone) if row.due else None


def get(scope: Scope, task_id: int) -> TaskRow:
    if not (found := by_ids(scope, [task_id])):
        raise NotFound("There is no such task.")
    return found[0]


def by_ids(scope: Scope, ids: Iterable[int]) -> list[TaskRow]:
    """In the order given, without those that are gone."""
    wanted = tuple(ids)
    if not wanted:
        return []
    found = {row.id: row for row in find_rows(scope, Filter(done=None, ids=wanted))}
    return [found[task_id] for task_id in wanted if task_id in found]


def has_id_in(ids: Iterable[int]) -> ColumnElement[bool]:
    """Written into the statement, as a user may have more tasks than it takes parameters."""
    listed = bindparam(None, list(ids), Integer, expanding=True, literal_execute=True)
    return col(TaskRow.id).in_(listed)


def conditions(scope: Scope, where: Filter) -> list[ColumnElement[bool]]:
    """A period is only narrowed here; `find_rows` decides it exactly."""
    found = [scope.sees_task()]
    if where.list_id is not None:
        found.append(col(TaskRow.list_id) == where.list_id)
    if where.done is not None:
        found.append(col(TaskRow.done) == (true() if where.done else false()))
    if where.priority:
        found.append(col(TaskRow.priority) == where.priority)
    if where.ids is not None:
        found.append(has_id_in(where.ids))
    found += (col(TaskRow.stems).contains(f" {stem}", autoescape=True) for stem in where.stems)
    if period := where.period:
        moment = col(TaskRow.done_at if where.done else TaskRow.due_epoch)
        found.append(moment.is_not(None))
        if period.repeating:
            found.append(col(TaskRow.repeat).is_not(None))
        if period.start:
            found.append(moment >= period.start.timestamp() - ZONE_SLACK_SECS)
        if period.end:
            found.append(moment <= period.end.timestamp() + ZONE_SLACK_SECS)
    return found


def find_rows(
    scope: Scope, where: Filter, *also: ColumnElement[bool], limit: int | None = None
) -> list[TaskRow]:
    """By due date, then in the order added."""
    query = select(TaskRow).where(*conditions(scope, where), *also).order_by(*READING_ORDER)
    if where.period is None:
        return list(scope.session.exec(query.limit(limit)))
    rows = scope.session.exec(query)
    return [row for row in rows if where.period.holds(_moment(scope, row, where))][:limit]


def count(scope: Scope, where: Filter) -> int:
    if where.period:
        return len(find_rows(scope, where))
    query = select(func.count()).select_from(TaskRow).where(*conditions(scope, where))
    return scope.session.exec(query).one()


def open_counts(scope: Scope) -> dict[int, int]:
    """By list id."""
    list_id: Any = col(TaskRow.list_id)
    query = select(list_id, func.count()).where(*conditions(scope, Filter())).group_by(list_id)
    return dict(scope.session.exec(query).all())


def newest(scope: Scope, where: Filter, limit: int) -> list[TaskRow]:
    query = select(TaskRow).where(*conditions(scope, where))
    return list(scope.session.exec(query.order_by(col(TaskRow.id).desc()).limit(limit)))


def page_after(scope: Scope, where: Filter, after_id: int, size: int) -> list[TaskRow]:
    query = select(TaskRow).where(*conditions(scope, where), col(TaskRow.id) > after_id)
    return list(scope.session.exec(query.order_by(col(TaskRow.id)).limit(size)))


def _moment(scope: Scope, row: TaskRow, where: Filter) -> Due | None:
    if where.done and row.done_at:
        return datetime.fromtimestamp(row.done_at, scope.zone)
    return due_of(scope, row)
