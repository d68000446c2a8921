"""Reads tasks."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any, Literal

from sqlalchemy import ColumnElement, Executable, and_, bindparam, case, false, func, true
from sqlmodel import col, select

from tasktalk.errors import NotFound
from tasktalk.services.dates import Due, Period
from tasktalk.services.tasks.models import parse_due
from tasktalk.services.transaction.scope import SEES_TASK, Scope
from tasktalk.storage.bulk import chunks, is_among
from tasktalk.storage.tables import TaskRow

Order = Literal["arranged", "added"]

# A day is stored as its start in the zone where it was set, which may not be the reader's.
ZONE_SLACK_SECS = 2 * 24 * 3600
POSITION = func.coalesce(col(TaskRow.position), col(TaskRow.id))
READING_ORDER = (col(TaskRow.due_epoch).asc().nulls_last(), POSITION, col(TaskRow.id))
_EQUALS = ("list_id", "priority", "assignee", "title_hash")
_BY_IDS = select(TaskRow).where(SEES_TASK, col(TaskRow.id).in_(bindparam("ids")))
_ARRANGED = select(TaskRow.list_id).where(col(TaskRow.position).is_not(None))
"""Without the lists in the query, SQLite takes the small index of arranged tasks."""
_ORDERS = {"arranged": READING_ORDER, "added": (READING_ORDER[0], col(TaskRow.id))}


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
    assignee: str | None = None
    labels: tuple[str, ...] = ()
    title_hash: str | None = None

    @property
    def equals(self) -> dict[str, object]:
        """The values that columns must have, by name."""
        values = {name: getattr(self, name) for name in _EQUALS}
        return {name: value for name, value in values.items() if value not in (None, "")}

    @property
    def is_plain(self) -> bool:
        """Whether `equals` and `done` say it all, so that its statement can be built once."""
        return self.ids is None and not (self.stems or self.labels or self.period)


def due_of(scope: Scope, row: TaskRow) -> Due | None:
    return parse_due(row.due, scope.zone) if row.due else None


def get(scope: Scope, task_id: int) -> TaskRow:
    if not (found := by_ids(scope, [task_id])):
        raise NotFound("error.no_such_task")
    return found[0]


def by_ids(scope: Scope, ids: Iterable[int]) -> list[TaskRow]:
    """In the order given, without those that are gone."""
    wanted = tuple(ids)
    found = {row.id: row for ids in chunks(wanted) for row in scope.run(_BY_IDS, ids=ids).scalars()}
    return [found[task_id] for task_id in wanted if task_id in found]


def has_id_in(ids: Iterable[int]) -> ColumnElement[bool]:
    return is_among(col(TaskRow.id), ids)


def conditions(scope: Scope, where: Filter) -> list[ColumnElement[bool]]:
    found = [scope.sees_task(), *_comparisons(where.equals, where.done)]
    if where.ids is not None:
        found.append(has_id_in(where.ids))
    found += (col(TaskRow.stems).contains(f" {stem}", autoescape=True) for stem in where.stems)
    if where.labels:
        found.append(_labelled(scope, where.labels, found))
    if where.period:
        found += _within(scope, where.period, found, when_done=bool(where.done))
    return found


def _comparisons(equals: Mapping[str, object], done: bool | None) -> list[ColumnElement[bool]]:
    values = {**equals} if done is None else {**equals, "done": true() if done else false()}
    return [getattr(TaskRow, name) == value for name, value in values.items()]


@cache
def _plain(kind: Order | Literal["count"], names: tuple[str, ...], done: bool | None) -> Executable:
    """The statement for every plain filter with these columns."""
    found = (SEES_TASK, *_comparisons({name: bindparam(name) for name in names}, done))
    if kind == "count":
        return select(func.count()).select_from(TaskRow).where(*found)
    return select(TaskRow).where(*found).order_by(*_ORDERS[kind]).limit(bindparam("limit"))


def _labelled(
    scope: Scope, labels: tuple[str, ...], others: list[ColumnElement[bool]]
) -> ColumnElement[bool]:
    """In Python, as SQLite knows the case of English letters only."""
    wanted = {label.casefold() for label in labels}
    query = select(TaskRow.id, TaskRow.labels).where(*others, col(TaskRow.labels).is_not(None))
    rows = scope.session.exec(query)
    return has_id_in(key for key, has in rows if wanted <= {one.casefold() for one in has or ()})


def _within(
    scope: Scope, period: Period, others: list[ColumnElement[bool]], *, when_done: bool
) -> list[ColumnElement[bool]]:
    moment, due = col(TaskRow.done_at if when_done else TaskRow.due_epoch), col(TaskRow.due)
    start, end = (edge.timestamp() if edge else None for edge in (period.start, period.end))

    def between(slack_secs: int) -> ColumnElement[bool]:
        after = moment >= start - slack_secs if start else moment.is_not(None)
        return and_(after, moment < end + slack_secs) if end else after

    near = [between(ZONE_SLACK_SECS)]
    near += [col(TaskRow.repeat).is_not(None)] if period.repeating else []
    if period.clock is not None or period.weekdays or period.am_or_pm:  # which SQL can't tell
        rows = scope.session.exec(select(TaskRow.id, moment, due).where(*others, *near))
        times = {key: at if when_done else text for key, at, text in rows}
        return [has_id_in(key for key, when in times.items() if period.holds(_read(scope, when)))]
    if when_done:
        return [*near, between(0)]
    first, last = period.days
    is_a_day = func.length(due) == len("2027-03-05")
    return [*near, case((is_a_day, due.between(str(first), str(last))), else_=between(0))]


def _read(scope: Scope, when: float | str | None) -> Due:
    if isinstance(when, str):
        return parse_due(when, scope.zone)
    return datetime.fromtimestamp(when or 0, scope.zone)


def find_rows(
    scope: Scope, where: Filter, *also: ColumnElement[bool], limit: int | None = None
) -> list[TaskRow]:
    """By due date, then in the order added or arranged."""
    # In the order added, the index gives the first page of very many with no sorting.
    may_be_many = not (also or where.stems or where.title_hash or where.ids is not None)
    order: Order = "added" if may_be_many and not _any_is_arranged(scope) else "arranged"
    if where.is_plain and limit and not also:
        plain = _plain(order, tuple(equals := where.equals), where.done)
        return list(scope.run(plain, limit=limit, **equals).scalars())
    query = select(TaskRow).where(*conditions(scope, where), *also).order_by(*_ORDERS[order])
    return list(scope.session.exec(query.limit(limit)))


def _any_is_arranged(scope: Scope) -> bool:
    return any(list_id in scope.lists for list_id in scope.session.exec(_ARRANGED).all())


def ordered_ids(scope: Scope, where: Filter) -> list[int]:
    query = select(TaskRow.id).where(*conditions(scope, where)).order_by(*READING_ORDER)
    return list(scope.session.exec(query))


def count(scope: Scope, where: Filter) -> int:
    if where.is_plain:
        plain = _plain("count", tuple(equals := where.equals), where.done)
        return int(scope.run(plain, **equals).scalar_one())
    query = select(func.count()).select_from(TaskRow).where(*conditions(scope, where))
    return scope.session.exec(query).one()


def count_and_versions(scope: Scope, where: Filter) -> tuple[int, int]:
    """Any change to these tasks changes one of the two, as the second sums versions and ids."""
    total = func.coalesce(func.sum(col(TaskRow.version) + TaskRow.id), 0)
    size, versions = scope.session.exec(
        select(func.count(), total).where(*conditions(scope, where))
    ).one()
    return size, int(versions)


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
