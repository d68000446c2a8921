"""Undoes a write directly."""

from fastapi import APIRouter
from pydantic import Field

from tasktalk.errors import NotFound
from tasktalk.protocol import Json
from tasktalk.services import undo
from tasktalk.services.models import Identifier
from tasktalk.services.scope import Scope
from tasktalk.web.caller import Caller, Write

routes = APIRouter(tags=["tasks"])


class Undo(Write):
    of: Identifier | None = Field(None, description="A write's `request_id`. Left out: the last.")


@routes.post("/undo", response_model=undo.Undone)
async def undo_a_write(body: Undo, caller: Caller) -> Json:
    """It leaves alone, and names, whatever has been changed since."""

    def reverse(scope: Scope) -> undo.Undone:
        undone = undo.undo_request(scope, body.of) if body.of else undo.undo_last(scope)
        if undone is None:
            raise NotFound("There is nothing to undo.")
        return undone

    return await caller.write(body, reverse)
