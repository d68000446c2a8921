"""Undoes a write directly."""

from fastapi import APIRouter
from pydantic import Field

from tasktalk.protocol import Json
from tasktalk.services.tasks import edits, undo
from tasktalk.services.tasks.models import Identifier
from tasktalk.web.caller import Caller, Write

routes = APIRouter(tags=["tasks"])


class Undo(Write):
    of: Identifier | None = Field(None, description="A write's `request_id`. Left out: the last.")


@routes.post("/undo", response_model=undo.Undone)
async def undo_a_write(body: Undo, caller: Caller) -> Json:
    """It leaves alone, and names, whatever has been changed since."""
    return await caller.write(body, lambda scope: edits.reverse(scope, body.of))
