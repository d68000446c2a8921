"""Reads and edits lists directly."""

from fastapi import APIRouter
from pydantic import BaseModel

from tasktalk.protocol import Json
from tasktalk.services.tasks import edits, lists
from tasktalk.services.tasks.models import ListDetails, ListName, TaskList
from tasktalk.web.caller import Addition, Caller, Deletion, Write
from tasktalk.web.tasks import parse_id

routes = APIRouter(tags=["lists"])


class Lists(BaseModel):
    lists: list[ListDetails]


class Named(Write):
    name: ListName


class NewList(Named, Addition):
    pass


@routes.get("/lists")
async def read_lists(caller: Caller) -> Lists:
    return await caller.read(lambda scope: Lists(lists=lists.details(scope)))


@routes.post("/lists", status_code=201, response_model=TaskList)
async def add_list(body: NewList, caller: Caller) -> Json:
    """If there is a list of that name already, that is the answer."""
    return await caller.write(
        body, lambda scope: edits.add_list(scope, body.name), undoable=body.undoable
    )


@routes.patch("/lists/{list_id}", response_model=TaskList)
async def rename_list(list_id: str, body: Named, caller: Caller) -> Json:
    key = parse_id(list_id, "list")
    return await caller.write(body, lambda scope: edits.rename_list(scope, key, body.name))


@routes.delete("/lists/{list_id}", response_model=TaskList)
async def delete_list(list_id: str, deletion: Deletion, caller: Caller) -> Json:
    """Deletes its tasks too."""
    key = parse_id(list_id, "list")
    return await caller.write(deletion, lambda scope: edits.delete_list(scope, key))
