"""Reads and edits lists directly."""

from fastapi import APIRouter
from pydantic import BaseModel

from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services.tasks import edits, lists
from tasktalk.services.tasks.models import ListDetails, ListKind, ListName, TaskList
from tasktalk.web.caller import Addition, Caller, Deletion, Write
from tasktalk.web.tasks import parse_id

routes = APIRouter(tags=["lists"])


class Lists(BaseModel):
    lists: list[ListDetails]


class Named(Write):
    name: ListName


class NewList(Named, Addition):
    kind: ListKind | None = None


class ListEdit(Write):
    name: ListName | None = None
    kind: ListKind | None = None


@routes.get("/lists")
async def read_lists(caller: Caller) -> Lists:
    return await caller.read(lambda scope: Lists(lists=lists.details(scope)))


@routes.post("/lists", status_code=201, response_model=TaskList)
async def add_list(body: NewList, caller: Caller) -> Json:
    """If there is a list of that name already, that is the answer."""
    return await caller.write(
        body, lambda scope: edits.add_list(scope, body.name, body.kind), undoable=body.undoable
    )


@routes.patch("/lists/{list_id}", response_model=TaskList)
async def rename_list(list_id: str, body: ListEdit, caller: Caller) -> Json:
    """Changes its name, its kind or both."""
    key = parse_id(list_id, "list")
    if not (body.name or body.kind):
        raise Invalid("error.list_edit_is_empty")
    return await caller.write(body, lambda scope: edits.edit_list(scope, key, body.name, body.kind))


@routes.post("/lists/{list_id}/copy", status_code=201, response_model=TaskList)
async def copy_list(list_id: str, body: Named, caller: Caller) -> Json:
    """A new list with the same tasks, all open and undated."""
    key = parse_id(list_id, "list")
    return await caller.write(body, lambda scope: edits.copy_list(scope, key, body.name))


@routes.delete("/lists/{list_id}", response_model=TaskList)
async def delete_list(list_id: str, deletion: Deletion, caller: Caller) -> Json:
    """Deletes a list and its tasks."""
    key = parse_id(list_id, "list")
    return await caller.write(deletion, lambda scope: edits.delete_list(scope, key))
