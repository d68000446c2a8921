"""Lists and restores what was deleted."""

from typing import Annotated

from fastapi import APIRouter, Query

from tasktalk.protocol import Json
from tasktalk.services.tasks import deleted, lists, presenting
from tasktalk.services.tasks.models import Task, TaskList
from tasktalk.web.caller import Caller, Write
from tasktalk.web.tasks import parse_id

routes = APIRouter(tags=["tasks"])


@routes.get("/deleted")
async def read_deleted(
    caller: Caller, cursor: Annotated[str, Query(pattern=deleted.CURSOR)] = ""
) -> deleted.Deleted:
    """The last 30 days' deletions, the latest first."""
    return await caller.read(lambda scope: deleted.page(scope, cursor))


@routes.post("/tasks/{task_id}/restore", response_model=Task)
async def restore_task(task_id: str, caller: Caller, body: Write | None = None) -> Json:
    """If its list has gone too, it comes back on To-do."""
    key = parse_id(task_id, "task")
    return await caller.write(
        body or Write(), lambda scope: presenting.view(scope, deleted.restore_task(scope, key))
    )


@routes.post("/lists/{list_id}/restore", response_model=TaskList)
async def restore_list(list_id: str, caller: Caller, body: Write | None = None) -> Json:
    """With its tasks and members. If its name is in use, it gains "(restored)"."""
    key = parse_id(list_id, "list")
    return await caller.write(
        body or Write(), lambda scope: lists.view(deleted.restore_list(scope, key))
    )
