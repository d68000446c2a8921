"""Every occurrence in a period, and what is overdue."""

import heapq
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime, timedelta
from decimal import Decimal
from itertools import chain, islice, takewhile
from typing import NamedTuple

from pydantic import BaseModel
from sqlalchemy import ColumnElement, tuple_
from sqlmodel import col

from tasktalk.errors import Invalid
from tasktalk.services.dates import Due, Period
from tasktalk.services.tasks import assigning, presenting, search
from tasktalk.services.tasks.models import Task
from tasktalk.services.tasks.schedules import Series
from tasktalk.services.tasks.search import ZONE_SLACK_SECS, Filter
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

MAX_DAYS = 366
PAGE_SIZE = 1_000
CURSOR = r"^(-?[0-9]{1,12}_-?[0-9]{1,18}(\.[0-9]{1,30})?_[0-9]{1,18})?$"
_EARLIEST, _LATEST = -3e9, 4e10
"""Unix times outside any due date, and inside the calendar."""
_SLACK = timedelta(seconds=ZONE_SLACK_SECS)

Place = tuple[float, float, int]
"""What occurrences are sorted by: their time, and their task's position and id."""


class Found(NamedTuple):
    place: Place
    at: Due
    row: TaskRow
    assignee: str | None
    """On a rota, whose turn it will be if each one before it is completed. Unknown past a year."""


class Occurrence(BaseModel):
    at: str
    assignee: str | None
    task: Task


class Page(BaseModel):
    overdue: list[Task]
    occurrences: list[Occurrence]
    next: str | None


def fits(period: Period) -> bool:
    """Whether it is a plain stretch of time, short enough to have its occurrences listed."""
    if period.start is None or period.end is None or period.overdue or period.repeating:
        return False
    return period.end.date() - period.start.date() <= timedelta(MAX_DAYS)


def occurrences(
    scope: Scope, where: Filter, period: Period, limit: int, after: Place | None = None
) -> list[Found]:
    """The first in the period, from each repeat's due date on."""
    assert period.start and period.end
    start = (
        max(period.start, datetime.fromtimestamp(after[0], scope.zone)) if after else period.start
    )
    is_once = col(TaskRow.repeat).is_(None)
    once = _as_due(scope, replace(where, period=period), limit, after, is_once)
    begun = replace(where, period=Period(end=period.end + _SLACK), assignee=None)
    repeats = (
        _repeated(scope, row, period, start) for row in search.find_rows(scope, begun, ~is_once)
    )
    merged = heapq.merge(once, *repeats, key=lambda one: one.place)
    later = (one for one in merged if after is None or one.place > after)
    return list(islice((one for one in later if where.assignee in (None, one.assignee)), limit))


def overdue(scope: Scope, where: Filter, period: Period) -> Filter:
    """Finds what is overdue now, but for what the period shows anyway."""
    end = min(period.start or scope.now, scope.now)
    return replace(where, period=Period(end=end, overdue=True, zone=scope.zone))


def page(scope: Scope, period: Period, cursor: str | None = None, size: int = PAGE_SIZE) -> Page:
    if not fits(period) or period.days[0] > period.days[1]:
        raise Invalid("error.bad_agenda_period", limit=MAX_DAYS)
    after = place_in(cursor) if cursor else None
    late = _as_due(scope, overdue(scope, Filter(), period), size + 1, after)
    due = occurrences(scope, Filter(), period, size + 1, after)
    found = sorted(late + due, key=lambda one: one.place)
    shown, late_places = found[:size], {one.place for one in late}
    rows = {one.row.id: one.row for one in shown}
    tasks = {task.id: task for task in presenting.brief_views(scope, rows.values())}
    return Page(
        overdue=[tasks[one.row.id] for one in shown if one.place in late_places],
        occurrences=[
            Occurrence(at=one.at.isoformat(), assignee=one.assignee, task=tasks[one.row.id])
            for one in shown
            if one.place not in late_places
        ],
        next=cursor_of(shown[-1].place) if found[size:] else None,
    )


def cursor_of(place: Place) -> str:
    return f"{place[0]:.0f}_{Decimal(repr(place[1])):f}_{place[2]}"


def place_in(cursor: str) -> Place:
    at, position, task_id = cursor.split("_")
    return min(max(float(at), _EARLIEST), _LATEST), float(position), int(task_id)


def _as_due(
    scope: Scope, where: Filter, limit: int, after: Place | None, *also: ColumnElement[bool]
) -> list[Found]:
    """Each task once, at its due date."""
    place = tuple_(col(TaskRow.due_epoch), search.POSITION, col(TaskRow.id))
    rows = search.find_rows(scope, where, *also, *([place > after] if after else []), limit=limit)
    return [
        Found((row.due_epoch or 0, presenting.position_of(row), row.id), due, row, row.assignee)
        for row in rows
        if (due := search.due_of(scope, row))
    ]


def _repeated(scope: Scope, row: TaskRow, period: Period, start: datetime) -> Iterator[Found]:
    if (series := Series.of(row)) is None or period.end is None:
        return
    end, position = period.end + _SLACK, presenting.position_of(row)
    # Turns are counted from now, as completing a missed occurrence passes the others that were.
    has_turns = row.rota and start - scope.now < timedelta(MAX_DAYS)
    since = min(start - _SLACK, scope.now) if has_turns else start - _SLACK
    assignee = row.assignee if has_turns or not row.rota else None
    every = chain([series.due], series.after(since))
    for due in takewhile(lambda due: series.start_of(due) < end, every):
        at = series.start_of(due)
        if row.rota and has_turns and due != series.due and at > scope.now:
            assignee = assigning.next_in(row.rota, assignee)
        if period.holds(due):
            local = due.astimezone(scope.zone) if isinstance(due, datetime) else due
            yield Found((at.timestamp(), position, row.id), local, row, assignee)
