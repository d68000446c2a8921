"""A user's destinations, and the deliveries that wait for them."""

import secrets
from datetime import datetime

from pydantic import BaseModel, Field
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import Invalid, NotFound, TooFast
from tasktalk.protocol import Json
from tasktalk.services.destinations.sender import FAILURES, OTHER_FAILURE
from tasktalk.services.jobs import lookup, queue
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import DestinationRow, DeviceRow, JobRow
from tasktalk.storage.tables.destinations import PUSH

JOB = "delivery"
MAX_DESTINATIONS = 5
MAX_WAITING = 200
LIFE_SECS = 24 * 3600
TEST_LIFE_SECS = 30


class Destination(BaseModel):
    id: str
    kind: str
    name: str
    is_linked: bool = Field(description="The user also talks to TaskTalk from there")
    tried_at: datetime | None
    failure: str | None = Field(description="Why the last try failed, if it did")


def view(scope: Scope, row: DestinationRow) -> Destination:
    return Destination(
        id=row.id,
        kind=row.kind,
        name=row.name,
        is_linked=row.address_hash is not None,
        tried_at=datetime.fromtimestamp(row.tried_at, scope.zone) if row.tried_at else None,
        failure=row.failure and FAILURES.get(row.failure, OTHER_FAILURE),
    )


def rows(scope: Scope) -> list[DestinationRow]:
    """Without a subscription whose device has gone, as a restore may leave one."""
    device = col(DestinationRow.device_id)
    has_device = device.is_(None) | device.in_(select(DeviceRow.id))
    query = select(DestinationRow).where(DestinationRow.user_id == scope.user.id, has_device)
    return list(scope.session.exec(query.order_by(col(DestinationRow.created_at))))


def is_reachable(scope: Scope) -> bool:
    return bool(rows(scope))


def get(scope: Scope, destination_id: str) -> DestinationRow:
    for row in rows(scope):
        if row.id == destination_id:
            return row
    raise NotFound("error.no_such_destination")


def add(
    scope: Scope, kind: str, name: str, sealed_address: str, address_hash: str | None = None
) -> Destination:
    if sum(row.kind != PUSH for row in rows(scope)) >= MAX_DESTINATIONS:
        raise Invalid("error.too_many_destinations", limit=MAX_DESTINATIONS)
    row = DestinationRow(
        id=secrets.token_hex(12),
        user_id=scope.user.id,
        kind=kind,
        name=name,
        sealed_address=sealed_address,
        address_hash=address_hash,
        created_at=clock.now(),
    )
    scope.session.add(row)
    feed.append(scope.session, [scope.user.id], "account")
    return view(scope, row)


def remove(scope: Scope, destination_id: str) -> Destination:
    row = get(scope, destination_id)
    queue.cancel(scope.session, [_subject(row)])
    scope.session.delete(row)
    feed.append(scope.session, [scope.user.id], "account")
    return view(scope, row)


def post(scope: Scope, news: Json) -> None:
    """One job for each destination, so that one's failure never repeats another's message."""
    for row in rows(scope):
        if lookup.count_open(scope, [JOB]) < MAX_WAITING:
            _queue(scope, row, {"news": news}, LIFE_SECS)
        else:
            row.tried_at, row.failure = clock.now(), "backlog"


def post_test(scope: Scope, destination_id: str) -> JobRow:
    if lookup.count_open(scope, [JOB]) >= MAX_WAITING:
        raise TooFast("error.too_many_messages_waiting", TEST_LIFE_SECS, limit=MAX_WAITING)
    test = {"news": {"results": [{"outcome": "destination.test"}]}, "once": True}
    return _queue(scope, get(scope, destination_id), test, TEST_LIFE_SECS)


def note_try(session: Session, destination_id: str, failure: str | None) -> None:
    if row := session.get(DestinationRow, destination_id, with_for_update=True):
        row.tried_at, row.failure = clock.now(), failure


def _queue(scope: Scope, row: DestinationRow, payload: Json, life_secs: float) -> JobRow:
    payload = {"destination_id": row.id, **payload}
    return queue.add(
        scope.session, scope.user.id, JOB, payload, life_secs=life_secs, subject=_subject(row)
    )


def _subject(row: DestinationRow) -> str:
    return f"destination/{row.id}"
