"""Codes that link a chat in another app. A link is a destination, and is removed as one."""

from datetime import datetime

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tasktalk.services.destinations import store as destination_store
from tasktalk.services.destinations.store import Destination
from tasktalk.web.caller import Caller, Write

routes = APIRouter(tags=["destinations"])


class Linked(BaseModel):
    channels: list[str] = Field(description="Those on this server that can be linked")
    links: list[Destination]


class LinkCode(BaseModel):
    code: str = Field(repr=False)
    expires_at: datetime


@routes.get("/links")
async def read_links(caller: Caller) -> Linked:
    views = await caller.read(
        lambda scope: [destination_store.view(scope, row) for row in destination_store.rows(scope)]
    )
    links = [view for view in views if view.is_linked]
    return Linked(channels=list(caller.app.channels.senders), links=links)


@routes.post("/links/codes", status_code=201)
async def make_link_code(caller: Caller, body: Write | None = None) -> LinkCode:
    """It works once, for 15 minutes, and ends the user's earlier code."""
    links = caller.app.parts.links
    ticket = await caller.write(body or Write(), links.offer, undoable=False)
    return LinkCode(code=links.code_for(ticket["id"]), expires_at=ticket["expires_at"])
