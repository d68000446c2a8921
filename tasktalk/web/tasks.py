"""Reads and edits tasks directly."""

from datetime import UTC, timedelta
from typing import Annotated, Literal

from fastapi import APIRouter, Query
from pydantic import BaseModel, Field

from tasktalk.errors import Conflict, NotFound
from tasktalk.protocol import Json
from tasktalk.services.tasks import edits, lists, presenting, quick_add, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.edits import PlacedFields
from tasktalk.services.tasks.models import RowId, SentAt, Task, Title, ZoneName
from tasktalk.services.transaction.scope import Scope
from tasktalk.web.caller import Addition, Caller, Deletion, Write

PAGE_SIZE = 500
MAX_ID_DIGITS = 18
MAX_KEPT = 50
MAX_SNOOZE_MINUTES = 7 * 24 * 60

routes = APIRouter(tags=["tasks"])


class TaskPage(BaseModel):
    tasks: list[Task]
    next: str | None


class NewTask(PlacedFields, Addition):
    title: Title


class TaskEdit(PlacedFields, Write):
    version: int | None = None


class Skip(Write):
    version: int | None = None


class Snooze(Write):
    minutes: int = Field(10, ge=1, le=MAX_SNOOZE_MINUTES)


class TypedTask(BaseModel):
    text: Title
    list_id: RowId | None = Field(None, description="The list that it is being added to")
    kept: list[Title] = Field([], max_length=MAX_KEPT, description="Words to leave in the title")
    timezone: ZoneName | None = None
    sent_at: SentAt | None = None


@routes.get("/tasks")
async def read_tasks(
    caller: Caller,
    status: Literal["open", "done", "all"] = "open",
    cursor: Annotated[str, Query(pattern=f"^[0-9]{{0,{MAX_ID_DIGITS}}}$")] = "",
    list_id: int | None = None,
) -> TaskPage:
    """Pages follow the order added, and each is in manual order. Pass `next` as the `cursor`."""

    def page(scope: Scope) -> TaskPage:
        home = None if list_id is None else lists.get(scope, list_id).id
        where = search.Filter(home, done=None if status == "all" else status == "done")
        rows = search.page_after(scope, where, int(cursor or 0), PAGE_SIZE + 1)
        following = str(rows[PAGE_SIZE - 1].id) if rows[PAGE_SIZE:] else None
        arranged = sorted(rows[:PAGE_SIZE], key=presenting.position_of)
        return TaskPage(tasks=presenting.views(scope, arranged), next=following)

    return await caller.read(page)


@routes.post("/tasks", status_code=201, response_model=Task)
async def add_task(body: NewTask, caller: Caller) -> Json:
    """Adds a task, and its `list` if that does not exist."""
    return await caller.write(
        body, lambda scope: edits.add_task(scope, body), undoable=body.undoable
    )


@routes.post("/tasks/parse")
async def parse_task(body: TypedTask, caller: Caller) -> quick_add.Parsed:
    """Reads a date, repeat, p1, @label, +member and #list out of a title. It writes nothing."""

    def parse(scope: Scope) -> quick_add.Parsed:
        scope = Scope(scope.session, scope.user.id, timezone=body.timezone, now=body.sent_at)
        return quick_add.parse(scope, body.text, body.list_id, body.kept)

    return await caller.read(parse)


@routes.get("/tasks/{task_id}")
async def read_task(task_id: str, caller: Caller) -> Task:
    key = parse_id(task_id, "task")
    return await caller.read(lambda scope: presenting.view(scope, search.get(scope, key)))


@routes.patch("/tasks/{task_id}", response_model=Task)
async def edit_task(task_id: str, body: TaskEdit, caller: Caller) -> Json:
    """Changes only the fields sent. A stale `version` is 409."""
    key = parse_id(task_id, "task")
    return await caller.write(body, lambda scope: edits.edit_task(scope, key, body, body.version))


@routes.post("/tasks/{task_id}/skip", response_model=Task)
async def skip_task(task_id: str, caller: Caller, body: Skip | None = None) -> Json:
    """A repeat goes to its next occurrence, undone."""
    key, asked = parse_id(task_id, "task"), body or Skip()
    return await caller.write(asked, lambda scope: edits.skip_task(scope, key, asked.version))


@routes.post("/tasks/{task_id}/snooze", response_model=Task)
async def snooze_task(task_id: str, body: Snooze, caller: Caller) -> Json:
    """It rings again that many minutes from now."""

    def snooze(scope: Scope) -> Task:
        row = search.get(scope, parse_id(task_id, "task"))
        if row.done:
            raise Conflict("error.task_already_done")
        until = scope.now.astimezone(UTC) + timedelta(minutes=body.minutes)
        task_writes.snooze(scope, row, until.astimezone(scope.zone))
        return presenting.view(scope, row)

    return await caller.write(body, snooze)


@routes.delete("/tasks/{task_id}", response_model=Task)
async def delete_task(task_id: str, deletion: Deletion, caller: Caller) -> Json:
    key = parse_id(task_id, "task")
    return await caller.write(deletion, lambda scope: edits.delete_task(scope, key))


def parse_id(text: str, kind: str) -> int:
    """Ids are opaque to clients, so a malformed one is simply one that does not exist."""
    if not (text.isascii() and text.isdigit() and len(text) <= MAX_ID_DIGITS):
        raise NotFound(f"error.no_such_{kind}")
    return int(text)
