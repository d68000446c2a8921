"""Sets where the user's news is sent. No route gives a stored address back."""

from fastapi import APIRouter
from pydantic import BaseModel, Field, SecretStr

from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.destinations.store import Destination
from tasktalk.services.jobs import lookup, queue
from tasktalk.services.tasks.models import Identifier
from tasktalk.services.transaction.rates import Rate
from tasktalk.services.transaction.scope import Scope
from tasktalk.web.caller import Caller, Deletion, Write

TESTS_PER_MINUTE = 10
LOOK_AGAIN_SECS = 0.5

routes = APIRouter(tags=["destinations"])


class Destinations(BaseModel):
    destinations: list[Destination]


class NewDestination(Write):
    kind: Identifier = "apprise"
    address: SecretStr = Field(min_length=1, max_length=2_000, description="An Apprise URL")


class Queued(BaseModel):
    token: str


@routes.get("/destinations")
async def read_destinations(caller: Caller) -> Destinations:
    views = await caller.read(
        lambda scope: [destination_store.view(scope, row) for row in destination_store.rows(scope)]
    )
    return Destinations(destinations=views)


@routes.post("/destinations", status_code=201, response_model=Destination)
async def add_destination(body: NewDestination, caller: Caller) -> Json:
    address = body.address.get_secret_value().strip()
    if not address.isprintable() or " " in address:
        raise Invalid("error.address_has_spaces")
    name = await caller.app.delivery.check(caller.user_id, body.kind, address)
    sealed = caller.app.vault.seal(address)
    return await caller.write(
        body, lambda scope: destination_store.add(scope, body.kind, name, sealed), undoable=False
    )


@routes.delete("/destinations/{destination_id}", response_model=Destination)
async def remove_destination(destination_id: str, deletion: Deletion, caller: Caller) -> Json:
    """What was waiting to be sent there is dropped."""
    return await caller.write(
        deletion, lambda scope: destination_store.remove(scope, destination_id), undoable=False
    )


@routes.post("/destinations/{destination_id}/test")
async def try_destination(
    destination_id: str, caller: Caller, body: Write | None = None
) -> Destination:
    """Sends a message, once, and waits. `failure` is null if the service took it."""
    rate = Rate("tests", TESTS_PER_MINUTE if caller.app.settings.turns_per_minute else 0)

    def post(scope: Scope) -> Queued:
        rate.spend(scope)
        return Queued(token=destination_store.post_test(scope, destination_id).token)

    token = (await caller.write(body or Write(), post, undoable=False))["token"]
    with caller.app.database.notifier.listen(queue.topic(token)) as waiter:
        while not await caller.read(lambda scope: lookup.get(scope, token).ended_at):
            await waiter.sleep(LOOK_AGAIN_SECS)
    return await caller.read(
        lambda scope: destination_store.view(scope, destination_store.get(scope, destination_id))
    )
