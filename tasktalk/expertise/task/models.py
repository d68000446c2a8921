"""The task expert's request and result."""

from collections.abc import Sequence
from typing import Any

from tasktalk.expertise.base import Result
from tasktalk.expertise.turn import MAX_ITEMS
from tasktalk.services.tasks import search
from tasktalk.services.tasks.models import Task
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


def about(scope: Scope, outcome: str, rows: Sequence[TaskRow], **fields: Any) -> TaskResult:
    tasks = search.brief_views(scope, rows[:MAX_ITEMS])
    homes = {task.list for task in tasks}
    defaults = {
        "count": len(rows),
        "unlisted": len(rows) - len(tasks),
        "list_name": homes.pop() if len(homes) == 1 else "",
    }
    return TaskResult(outcome=f"task.{outcome}", tasks=tasks, **defaults | fields)


def plain(outcome: str, *words: str, **fields: Any) -> TaskResult:
    return TaskResult(outcome=f"task.{outcome}", words=list(words), **fields)
