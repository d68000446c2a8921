"""Reads and edits lists directly."""

from fastapi import APIRouter
from pydantic import BaseModel

from tasktalk.protocol import Json
from tasktalk.services import lists
from tasktalk.services.models import ListDetails, ListName, TaskList
from tasktalk.services.scope import Scope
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

    def add(scope: Scope) -> TaskList:
        return lists.view(lists.named_exactly(scope, body.name) or lists.create(scope, body.name))

    return await caller.write(body, add, undoable=body.undoable)


@routes.patch("/lists/{list_id}", response_model=TaskList)
async def rename_list(list_id: str, body: Named, caller: Caller) -> Json:
    def rename(scope: Scope) -> TaskList:
        row = lists.get(scope, parse_id(list_id, "list"))
        lists.rename(scope, row, body.name)
        return lists.view(row)

    return await caller.write(body, rename)


@routes.delete("/lists/{list_id}", response_model=TaskList)
async def delete_list(list_id: str, deletion: Deletion, caller: Caller) -> Json:
    """Deletes its tasks too."""

    def delete(scope: Scope) -> TaskList:
        row = lists.get(scope, parse_id(list_id, "list"))
        lists.delete(scope, row)
        return lists.view(row)

    return await caller.write(deletion, delete)
