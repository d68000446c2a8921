"""The task expert's request and result."""

from collections.abc import Sequence
from typing import Any, Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from tasktalk.expertise.base import Request, Result, Words
from tasktalk.expertise.turn import MAX_ITEMS
from tasktalk.services import search
from tasktalk.services.models import Priority, Task
from tasktalk.services.scope import Scope
from tasktalk.storage.tables import TaskRow


class TaskRequest(Request):
    action: Literal[
        "add",
        "offer",
        "read",
        "count",
        "progress",
        "complete",
        "reopen",
        "update",
        "move",
        "delete",
        "snooze",
    ] = Field(
        description="offer: a bare phrase that may or may not be a task; snooze: ring again later; "
        "reopen: also restores a deleted task or list"
    )
    titles: list[Words] = Field([], description="New tasks, one each, without the date")
    targets: list[Words] = Field(
        [], description="Existing tasks as said: 'dentist', 'it', 'the second one', 'all'"
    )
    list_name: Words = Field("", description="The list to add to or look in")
    to_list: Words = Field("", description="The list to move to")
    when: Words = Field("", description="The new date, time, repeat or shift, as said")
    due: Words = Field("", description="A date that picks existing tasks: 'today', 'overdue'")
    lead: Words = Field("", description="How long ahead to remind: 'an hour before'")
    priority: Priority | None = None
    notes: Words = ""
    new_title: Words = ""
    keep: list[Words] = Field([], description="Tasks to leave out")
    state: Literal["done"] | None = Field(None, description="Only finished tasks")
    unset: Literal["due", "time", "repeat", "priority", "notes", "lead"] | None = None
    another: bool = Field(False, description="Add it even if it is there already")
    lacking: SkipJsonSchema[Literal["when", "new_title", "notes", "to_list"]] = "when"
    """What to ask for, if an update names no new value."""
    seen: SkipJsonSchema[list[int]] = []
    """The tasks on earlier pages of a read."""

    @property
    def changes_something(self) -> bool:
        changes = (self.when, self.lead, self.priority, self.notes, self.new_title, self.to_list)
        return any(changes) or self.unset is not None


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
