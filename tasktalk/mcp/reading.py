"""The tools that read tasks."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field
from sqlalchemy import ColumnElement, and_, or_, tuple_
from sqlmodel import col

from tasktalk.errors import Invalid
from tasktalk.mcp import timing
from tasktalk.mcp.lists import list_named
from tasktalk.mcp.tool import Arguments, TaskId, Tool
from tasktalk.services.tasks import presenting, search
from tasktalk.services.tasks.models import Identifier, Label, ListName, Phrase, Priority, Task
from tasktalk.services.text.stems import stems_of
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

MAX_PAGE_SIZE = 200
MAX_QUERY_WORDS = 24
LISTED_NOTES_CHARS = 300

Cursor = Annotated[str, Field(pattern=r"^(-?[0-9]{1,12})?_[0-9]{1,18}$")]
"""The last task's due time, if it has one, and its id. Writes between pages can't shift it."""


class Search(Arguments):
    status: Literal["open", "done", "all"] = "open"
    list: ListName | None = Field(None, description="A list's name. Left out: every list.")
    when: Phrase | None = Field(
        None,
        description='When they are due: a day (2027-03-05), or words such as "today", "overdue" '
        'or "next week". With status "done", when they were finished.',
    )
    priority: Priority | None = None
    assignee: Identifier | None = Field(None, description="A member's id, from list_lists")
    label: Label | None = None
    query: Phrase | None = Field(None, description="Words that must all be in the title")
    limit: int = Field(50, ge=1, le=MAX_PAGE_SIZE)
    cursor: Cursor | None = Field(None, description="The last page's `next`, with the same filters")


class OneTask(Arguments):
    task_id: TaskId


class ListedTask(Task):
    notes_are_cut: bool = Field(description="If so, get_task has all of them")


class Page(BaseModel):
    tasks: list[ListedTask]
    total: int = Field(description="How many match, on all pages together")
    next: str | None = Field(description="The `cursor` for the next page, if there is one")
    now: str = Field(description="The user's date and time")
    timezone: str


def list_tasks(scope: Scope, asked: Search) -> Page:
    """Find the user's tasks and their ids. The soonest due come first, the undated last.

    A repeat is listed once, at its next due date. For all that falls on a day, use get_agenda.
    """
    where = search.Filter(
        list_id=list_named(scope, asked.list).id if asked.list else None,
        done=None if asked.status == "all" else asked.status == "done",
        period=timing.period(asked.when, scope.now) if asked.when else None,
        priority=asked.priority,
        stems=_stems(asked.query) if asked.query else (),
        assignee=asked.assignee,
        labels=(asked.label,) if asked.label else (),
    )
    after = [_after(scope, asked.cursor)] if asked.cursor else []
    rows = search.find_rows(scope, where, *after, limit=asked.limit + 1)
    shown = rows[: asked.limit]
    return Page(
        tasks=[_listed(task) for task in presenting.views(scope, shown)],
        total=search.count(scope, where),
        next=_cursor(shown[-1]) if rows[asked.limit :] else None,
        now=scope.now.isoformat(timespec="seconds"),
        timezone=scope.zone.key,
    )


def get_task(scope: Scope, asked: OneTask) -> Task:
    """Read one task, with its notes in full."""
    return presenting.view(scope, search.get(scope, asked.task_id))


def _stems(query: str) -> tuple[str, ...]:
    stems = tuple(stems_of(query))
    if not 0 < len(stems) <= MAX_QUERY_WORDS:
        raise Invalid("error.query_wrong_length", limit=MAX_QUERY_WORDS)
    return stems


def _listed(task: Task) -> ListedTask:
    notes = task.notes and task.notes[:LISTED_NOTES_CHARS]
    return ListedTask(**task.model_dump() | {"notes": notes}, notes_are_cut=notes != task.notes)


def _cursor(row: TaskRow) -> str:
    return f"{'' if row.due_epoch is None else int(row.due_epoch)}_{row.id}"


def _after(scope: Scope, cursor: str) -> ColumnElement[bool]:
    last_due, last_id = cursor.split("_")
    last = scope.session.get(TaskRow, int(last_id))
    position = (
        presenting.position_of(last) if last and last.list_id in scope.lists else int(last_id)
    )
    due = col(TaskRow.due_epoch)
    is_newer = tuple_(search.POSITION, col(TaskRow.id)) > (position, int(last_id))
    if not last_due:
        return and_(due.is_(None), is_newer)
    return or_(due.is_(None), due > float(last_due), and_(due == float(last_due), is_newer))


TOOLS = (Tool(list_tasks), Tool(get_task))
