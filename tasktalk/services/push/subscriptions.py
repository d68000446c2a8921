"""Browsers' subscriptions, each stored as a destination."""

from base64 import urlsafe_b64decode
from typing import Annotated, Self

from cryptography.hazmat.primitives.asymmetric import ec
from pydantic import BaseModel, Field, model_validator

from tasktalk import clock
from tasktalk.errors import BadValue
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.destinations.store import Destination
from tasktalk.services.tasks.models import Storable
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.services.vault import Vault
from tasktalk.storage.tables import DestinationRow, DeviceRow
from tasktalk.storage.tables.destinations import PUSH

MAX_SUBSCRIPTIONS = 20
_AUTH_BYTES = 16

Base64 = Annotated[str, Field(max_length=200, pattern=r"^[A-Za-z0-9_-]+=*$", repr=False)]


class Keys(BaseModel):
    p256dh: Base64
    auth: Base64

    @model_validator(mode="after")
    def _can_encrypt(self) -> Self:
        try:
            point, auth = (urlsafe_b64decode(f"{key}==") for key in (self.p256dh, self.auth))
            ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        except ValueError:
            raise BadValue("error.bad_push_keys") from None
        if len(auth) != _AUTH_BYTES:
            raise BadValue("error.bad_push_keys")
        return self


class Subscription(BaseModel):
    """A browser's `PushSubscription`, as JSON."""

    endpoint: Annotated[str, Field(max_length=2_000, repr=False), Storable]
    keys: Keys


class Address(Subscription):
    """What is sealed into its destination."""

    destination_id: str
    user_id: str
    origin: str
    """Of the page that subscribed, which a tap opens."""


def add(scope: Scope, vault: Vault, address: Address, device_id: str | None) -> Destination:
    """A browser has one subscription, so this replaces its earlier one, whoever's that was."""
    session = scope.session
    others = [
        row
        for row in destination_store.rows(scope)
        if row.kind == PUSH and row.id != address.destination_id
    ]
    for place, old in enumerate(reversed(others), 1):
        if place >= MAX_SUBSCRIPTIONS or (device_id and old.device_id == device_id):
            destination_store.remove(scope, old.id)
    device = session.get(DeviceRow, device_id) if device_id else None
    row = DestinationRow(
        id=address.destination_id,
        user_id=scope.user.id,
        kind=PUSH,
        name=device.name if device else "Browser",
        sealed_address=vault.seal(address.model_dump_json()),
        device_id=device_id,
        created_at=clock.now(),
    )
    feed.append(session, [scope.user.id], "account")
    return destination_store.view(scope, session.merge(row))
