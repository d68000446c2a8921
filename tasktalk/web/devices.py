"""Lists the user's devices, signs them out, and signs in new ones."""

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tasktalk.protocol import Json
from tasktalk.services.accounts import devices
from tasktalk.services.accounts.models import Device, Link, Ticket
from tasktalk.services.tasks.models import Identifier
from tasktalk.services.transaction.scope import Scope
from tasktalk.web.caller import Caller, Deletion, Write

routes = APIRouter(tags=["devices"])


class Devices(BaseModel):
    devices: list[Device]


class NewLink(Write):
    member_id: Identifier | None = Field(None, description="The owner may name another member")


@routes.get("/devices")
async def read_devices(caller: Caller) -> Devices:
    return await caller.read(lambda scope: Devices(devices=devices.views(scope, caller.device_id)))


@routes.delete("/devices/{device_id}", response_model=Device)
async def sign_out(device_id: str, deletion: Deletion, caller: Caller) -> Json:
    """Its event streams and calls end too."""
    return await caller.write(
        deletion, lambda scope: devices.sign_out(scope, device_id, caller.device_id), undoable=False
    )


@routes.post("/sign-in-links", status_code=201)
async def make_sign_in_link(caller: Caller, body: NewLink | None = None) -> Link:
    """It works once, for 15 minutes."""
    body = body or NewLink()
    tokens = caller.app.accounts.tokens
    member_id = body.member_id or caller.user_id

    def offer(scope: Scope) -> Ticket:
        devices.check_may_sign_in(scope, member_id)
        return devices.offer_sign_in(scope.session, tokens, member_id, caller.device_id)

    return tokens.link("code", Ticket(**await caller.write(body, offer, undoable=False)))
