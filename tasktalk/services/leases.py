"""Lets one worker at a time do something, such as collecting a chat bot's messages."""

import asyncio
import secrets
from collections.abc import Callable, Coroutine
from contextlib import suppress
from dataclasses import dataclass, field

from sqlalchemy import delete
from sqlalchemy.exc import IntegrityError
from sqlmodel import Session, col

from tasktalk import clock
from tasktalk.errors import Unavailable
from tasktalk.storage.database import Database
from tasktalk.storage.tables import DutyRow


@dataclass(frozen=True)
class Lease:
    database: Database
    name: str
    lease_secs: float = 15
    _holder: str = field(default_factory=secrets.token_hex)

    async def do(self, work: Callable[[], Coroutine[object, object, None]]) -> None:
        """Waits its turn, and ends as `work` does. Losing the lease cancels it, to begin again."""
        try:
            while not await self._do_while_held(work):  # noqa: ASYNC110 (another process has it)
                await asyncio.sleep(self.lease_secs / 5)
        finally:
            with suppress(Unavailable):
                await self.database.write(self._release)

    async def _do_while_held(self, work: Callable[[], Coroutine[object, object, None]]) -> bool:
        if not await self._hold():
            return False
        task = asyncio.create_task(work())
        try:
            while not (await asyncio.wait([task], timeout=self.lease_secs / 3))[0]:
                if not await self._hold():
                    return False
            task.result()
            return True
        finally:
            task.cancel()
            await asyncio.wait([task])

    async def _hold(self) -> bool:
        try:
            async with asyncio.timeout(self.lease_secs * 2 / 3):  # all that is left of the lease
                return await self.database.write(self._claim)
        except (Unavailable, IntegrityError, TimeoutError):
            return False

    def _claim(self, session: Session) -> bool:
        row, now = session.get(DutyRow, self.name, with_for_update=True), clock.now()
        if row is None:  # if two workers get here at once, one's insert fails
            session.add(row := DutyRow(name=self.name, holder=self._holder, expires_at=now))
        elif row.holder != self._holder and row.expires_at > now:
            return False
        row.holder, row.expires_at = self._holder, now + self.lease_secs
        return True

    def _release(self, session: Session) -> None:
        mine = (col(DutyRow.name) == self.name, col(DutyRow.holder) == self._holder)
        session.exec(delete(DutyRow).where(*mine))
