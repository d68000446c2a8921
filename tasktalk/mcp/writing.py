"""The tools that write tasks, and undo."""

from typing import Literal

from pydantic import Field

from tasktalk.errors import Invalid
from tasktalk.mcp import timing
from tasktalk.mcp.tool import TaskId, Tool, Write, Written
from tasktalk.protocol import Json
from tasktalk.services.dates import Due
from tasktalk.services.tasks import edits, search
from tasktalk.services.tasks.edits import PlacedFields
from tasktalk.services.tasks.models import (
    DETAILS,
    Details,
    Identifier,
    Links,
    ListName,
    Phrase,
    Rule,
    Task,
    Title,
)
from tasktalk.services.tasks.undo import Undone
from tasktalk.services.transaction.scope import Scope

Clearable = list[Literal["due", "repeat", *DETAILS, *Links.model_fields]]  # type: ignore[valid-type]


class Placing(Write, Details, Links):
    list: ListName | None = Field(None, description="A list's name. A new name makes the list.")
    due: Phrase | None = Field(
        None,
        description="A day (2027-03-05), a time (2027-03-05T17:00), or the person's own words: "
        '"Friday at 5pm", "every Monday at 9", "kal shaam". With a time, a reminder rings then.',
    )
    repeat: Rule | None = Field(
        None, description="An RRULE such as FREQ=WEEKLY;BYDAY=MO. Or say it in words, in `due`."
    )


class NewTask(Placing):
    title: Title = Field(description="What is to be done, without its date")


class ChosenTask(Write):
    task_id: TaskId


class TaskChange(Placing, ChosenTask):
    title: Title | None = None
    done: bool | None = Field(None, description="false reopens a finished task")
    after_id: TaskId | None = Field(None, description="Put it after this task. 0: first.")
    clear: Clearable | None = Field(None, max_length=20, description="Fields to empty")
    version: int | None = Field(None, description="Refuse if the task is no longer at this version")


class Undo(Write):
    of: Identifier | None = Field(
        None, description="A write's `request_id`. Left out: the user's last change, made anywhere."
    )


class WrittenTask(Written):
    task: Task


def add_task(scope: Scope, asked: NewTask) -> WrittenTask:
    """Add a task, a reminder or an item on a list. With no `list` it goes on the default one."""
    task = edits.add_task(scope, PlacedFields(**_fields(scope, asked)))
    return WrittenTask(task=task, request_id=asked.request_id)


def complete_task(scope: Scope, asked: ChosenTask) -> WrittenTask:
    """Mark a task done. One that repeats stays open, and moves on to its next occurrence.

    Its open steps are completed too. For a repeat, first check that its `due` is the occurrence
    that was done.
    """
    task = edits.edit_task(scope, asked.task_id, PlacedFields(done=True))
    return WrittenTask(task=task, request_id=asked.request_id)


def skip_task(scope: Scope, asked: ChosenTask) -> WrittenTask:
    """Pass over the next occurrence of a repeating task, and keep the series."""
    return WrittenTask(task=edits.skip_task(scope, asked.task_id), request_id=asked.request_id)


def update_task(scope: Scope, asked: TaskChange) -> WrittenTask:
    """Rename, reschedule, move or reopen a task. A field left out or null stays as it is.

    Words in `due` are read against the present due date: "Friday" keeps its time of day, and
    "an hour later" works.
    """
    fields = _fields(scope, asked, search.due_of(scope, search.get(scope, asked.task_id)))
    if asked.after_id == 0:
        fields["after_id"] = None
    cleared: Json = dict.fromkeys(asked.clear or ())
    if both := fields.keys() & cleared.keys():
        raise Invalid("error.both_set_and_cleared", both=min(both))
    if not (fields or cleared):
        raise Invalid("error.nothing_to_change")
    task = edits.edit_task(scope, asked.task_id, PlacedFields(**fields, **cleared), asked.version)
    return WrittenTask(task=task, request_id=asked.request_id)


def delete_task(scope: Scope, asked: ChosenTask) -> WrittenTask:
    """Delete an unwanted task and its steps. For one that was done, use complete_task."""
    return WrittenTask(task=edits.delete_task(scope, asked.task_id), request_id=asked.request_id)


def undo(scope: Scope, asked: Undo) -> Undone:
    """Take back a write of the last 30 days. Whatever has changed since is left alone and named."""
    return edits.reverse(scope, asked.of)


def _fields(scope: Scope, asked: Placing, current: Due | None = None) -> Json:
    # Some models send null for every argument that they don't use.
    fields = asked.model_dump(include=set(PlacedFields.model_fields), exclude_none=True)
    timed = timing.due_fields(asked.due, scope.now, current) if asked.due else {}
    if asked.repeat and timed.get("repeat", asked.repeat) != asked.repeat:
        raise Invalid("error.repeat_given_twice")
    return fields | timed


TOOLS = (
    Tool(add_task),
    Tool(complete_task),
    Tool(skip_task),
    Tool(update_task, destructive=True),
    Tool(delete_task, destructive=True, idempotent=True),
    Tool(undo, destructive=True),
)
