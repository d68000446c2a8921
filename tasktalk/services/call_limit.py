"""Counts a user's open calls in the database, so that workers share the limit."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial

from sqlalchemy import delete, func, update
from sqlmodel import Session, col, select

from tasktalk import clock
from tasktalk.errors import Invalid, Unavailable
from tasktalk.services.transaction import locks
from tasktalk.storage.database import Database
from tasktalk.storage.tables import SeatRow

MAX_CALLS_PER_USER = 8
LEAVING_SECS = 0.3
"""How long a call that has just been hung up is given to free its seat."""


class TooManyCalls(Invalid):
    def __init__(self) -> None:
        super().__init__("error.too_many_calls", limit=MAX_CALLS_PER_USER)


@dataclass(frozen=True)
class CallLimit:
    database: Database
    lease_secs: float = 30
    """How long a killed worker's calls go on being counted."""

    @asynccontextmanager
    async def hold(self, user_id: str) -> AsyncIterator[None]:
        seat_id = secrets.token_hex(12)
        take = partial(self._take, user_id, seat_id)
        if not await self.database.write(take):
            await asyncio.sleep(LEAVING_SECS)
            if not await self.database.write(take):
                raise TooManyCalls
        renewing = asyncio.create_task(self._keep(seat_id))
        try:
            yield
        finally:
            renewing.cancel()
            release = delete(SeatRow).where(col(SeatRow.id) == seat_id)
            with suppress(Unavailable):  # then its lease lapses
                await self.database.write(lambda session: session.exec(release))

    def _take(self, user_id: str, seat_id: str, session: Session) -> bool:
        locks.user(session, user_id)
        theirs, now = col(SeatRow.user_id) == user_id, clock.now()
        session.exec(delete(SeatRow).where(theirs, col(SeatRow.expires_at) < now))
        if session.exec(select(func.count()).where(theirs)).one() >= MAX_CALLS_PER_USER:
            return False
        session.add(SeatRow(id=seat_id, user_id=user_id, expires_at=now + self.lease_secs))
        return True

    async def _keep(self, seat_id: str) -> None:
        def renew(session: Session) -> None:
            seat = update(SeatRow).where(col(SeatRow.id) == seat_id)
            session.exec(seat.values(expires_at=clock.now() + self.lease_secs))

        while True:
            await asyncio.sleep(self.lease_secs / 3)
            with suppress(Unavailable):  # a call outlives an outage
                await self.database.write(renew)
