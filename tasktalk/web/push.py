"""Subscribes a browser to Web Push, and takes the presses of a notification's buttons."""

from fastapi import APIRouter, Request
from pydantic import BaseModel, Field

from tasktalk.errors import NotFound, Unauthenticated
from tasktalk.protocol import Json
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.destinations.store import Destination
from tasktalk.services.outbound import outbound_guard
from tasktalk.services.push import subscriptions, vapid
from tasktalk.services.push.messages import Ticket
from tasktalk.services.push.subscriptions import Address, Subscription
from tasktalk.services.reminders import answering
from tasktalk.services.transaction.direct import Direct
from tasktalk.services.transaction.idempotency import Receipt
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import OWNER
from tasktalk.web.caller import Caller, Write, app_of

MAX_ORIGIN_CHARS = 300

routes = APIRouter(tags=["push"])
public_routes = APIRouter(tags=["push"])


class PublicKey(BaseModel):
    key: str = Field(description="The server's VAPID key, in base64url")


class NewSubscription(Subscription, Write):
    pass


class Press(BaseModel):
    ticket: str = Field(max_length=2_000, description="From the push")
    choice: answering.Answer


class Pressed(BaseModel):
    task_id: int


@routes.get("/push/key")
async def read_key(caller: Caller) -> PublicKey:
    return PublicKey(key=(await vapid.server_key(caller.app.database)).for_browsers)


@routes.post("/push/subscriptions", status_code=201, response_model=Destination)
async def subscribe(body: NewSubscription, caller: Caller, request: Request) -> Json:
    """It is listed, tested and removed as a destination, and ends with the calling device."""
    await outbound_guard.check(body.endpoint, allow_private=caller.user_id == OWNER)
    address = Address(
        endpoint=body.endpoint,
        keys=body.keys,
        destination_id=caller.app.accounts.tokens.id_for(f"push {body.endpoint}"),
        user_id=caller.user_id,
        origin=request.headers.get("origin", str(request.base_url))[:MAX_ORIGIN_CHARS].rstrip("/"),
    )
    return await caller.write(
        body,
        lambda scope: subscriptions.add(scope, caller.app.vault, address, caller.device_id),
        undoable=False,
    )


@public_routes.post("/api/push-answer", response_model=Pressed)
async def answer_reminder(body: Press, request: Request) -> Json:
    """Done or Snooze. It is 409 if the task has changed since it rang."""
    app = app_of(request)
    ticket = Ticket.opened(app.vault, body.ticket)

    def answer(scope: Scope) -> Pressed:
        try:
            destination_store.get(scope, ticket.destination_id)
        except NotFound:
            raise Unauthenticated("error.device_signed_out") from None
        answering.answer(scope, ticket.task_id, ticket.version, body.choice)
        return Pressed(task_id=ticket.task_id)

    press = f"push/{ticket.task_id}/{ticket.version}/{body.choice}"
    direct = Direct(app.settings, app.database, ticket.user_id)
    return await direct.write(Receipt(press, press), answer)
