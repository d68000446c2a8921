"""Lists the user's devices, signs them out, and signs in new ones."""

from functools import partial

from fastapi import APIRouter
from pydantic import BaseModel, Field

from tasktalk.protocol import Json
from tasktalk.services.accounts import devices
from tasktalk.services.accounts.models import Device, Link, Name, Ticket
from tasktalk.services.tasks.models import Identifier
from tasktalk.services.transaction.scope import Scope
from tasktalk.web.caller import Caller, Deletion, Write

routes = APIRouter(tags=["devices"])


class Devices(BaseModel):
    devices: list[Device]


class NewLink(Write):
    member_id: Identifier | None = Field(None, description="The owner may name another member")


class NewAppPassword(Write):
    name: Name


class AppPassword(BaseModel):
    device: Device
    user_id: str
    password: str = Field(repr=False)


@routes.get("/devices")
async def read_devices(caller: Caller) -> Devices:
    return await caller.read(lambda scope: Devices(devices=devices.views(scope, caller.device_id)))


@routes.delete("/devices/{device_id}", response_model=Device)
async def sign_out(device_id: str, deletion: Deletion, caller: Caller) -> Json:
    """Signs a device out, and ends its event streams and calls."""
    return await caller.write(
        deletion, lambda scope: devices.sign_out(scope, device_id, caller.device_id), undoable=False
    )


@routes.post("/sign-in-links", status_code=201)
async def make_sign_in_link(caller: Caller, body: NewLink | None = None) -> Link:
    """Makes a sign-in link, which works once, for 15 minutes."""
    body = body or NewLink()
    tokens = caller.app.accounts.tokens
    member_id = body.member_id or caller.user_id

    def offer(scope: Scope) -> Ticket:
        devices.check_may_sign_in(scope, member_id)
        return devices.offer_sign_in(scope.session, tokens, member_id, caller.device_id)

    return tokens.link("code", Ticket(**await caller.write(body, offer, undoable=False)))


@routes.post("/app-passwords", status_code=201)
async def make_app_password(body: NewAppPassword, caller: Caller) -> AppPassword:
    """Makes a password that opens CalDAV and nothing else, until its device is signed out."""
    tokens = caller.app.accounts.tokens
    add = partial(devices.add_task_app, tokens=tokens, name=body.name)
    device = Device(**await caller.write(body, add, undoable=False))
    password = tokens.password_for(device.id)
    return AppPassword(device=device, user_id=caller.user_id, password=password)
