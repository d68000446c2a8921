"""The task expert's results."""

from collections.abc import Sequence
from typing import Any

from pydantic import BaseModel

from tasktalk.expertise.base import Result
from tasktalk.expertise.turn import MAX_ITEMS
from tasktalk.services.dates import Period
from tasktalk.services.tasks import history, presenting
from tasktalk.services.tasks.models import Member, Task
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow


class TaskResult(Result):
    tasks: list[Task] = []
    count: int = 0
    """Of all the tasks concerned, which a long read shows only a page of."""
    total: int = 0
    unlisted: int = 0
    """How many more tasks it is about than `tasks` has room for."""
    list_name: str = ""
    words: list[str] = []
    """The person's own words, where the reply repeats them."""
    people: list[Member] = []
    """Those named by id in the result, but for the user."""


class Span(BaseModel):
    """Days or instants, both included. One that is null is open."""

    first: str | None = None
    last: str | None = None


class PeriodResult(TaskResult):
    period: Span


class AisleResult(TaskResult):
    by_aisle: bool = True


class OccurrenceResult(TaskResult):
    occurrence: str
    """The one that was completed or skipped."""


class HistoryResult(Result):
    entries: list[history.Entry]
    count: int
    unlisted: int = 0
    people: list[Member]


def about(scope: Scope, outcome: str, rows: Sequence[TaskRow], **fields: Any) -> TaskResult:
    tasks = presenting.brief_views(scope, rows[:MAX_ITEMS])
    homes = {task.list for task in tasks}
    defaults = {
        "count": len(rows),
        "unlisted": len(rows) - len(tasks),
        "list_name": homes.pop() if len(homes) == 1 else "",
        "people": presenting.others_assigned(scope, rows[:MAX_ITEMS]),
    }
    return TaskResult(outcome=f"task.{outcome}", tasks=tasks, **defaults | fields)


def plain(outcome: str, *words: str, **fields: Any) -> TaskResult:
    return TaskResult(outcome=f"task.{outcome}", words=list(words), **fields)


def in_period(result: TaskResult, period: Period | None) -> PeriodResult:
    span = Span()
    if period and period.clock is None and not period.repeating:
        first, last = (period.start, period.end) if period.timed else period.days
        if period.timed and period.days[0] > period.days[1]:  # an exact time
            last = first
        span.first = first.isoformat() if first and period.start else None
        span.last = last.isoformat() if last and period.end else None
    return PeriodResult(**dict(result), period=span)


def deeds(
    scope: Scope, outcome: str, entries: list[history.Entry], count: int = 0
) -> HistoryResult:
    return HistoryResult(
        outcome=f"task.{outcome}",
        entries=entries,
        count=count or len(entries),
        unlisted=max(count - len(entries), 0),
        people=presenting.others_among(scope, (entry.by for entry in entries)),
    )
