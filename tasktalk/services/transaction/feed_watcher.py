"""Wakes the readers of feeds, whichever process wrote to them."""

import asyncio
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from sqlmodel import Session, col, select

from tasktalk.errors import Unavailable
from tasktalk.services.transaction import feed
from tasktalk.storage.database import Database
from tasktalk.storage.notifier import Waiter
from tasktalk.storage.tables import FeedRow

POLL_SECS = 0.25
USERS_A_QUERY = 5_000


class FeedWatcher:
    """This process's writes wake readers at once. One poll finds the others', for all its readers.

    LISTEN would be quicker, but SQLite has none and a pooler in transaction mode loses it.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._readers: Counter[str] = Counter()
        self._polling: asyncio.Task[None] | None = None

    def count(self, user_id: str) -> int:
        return self._readers[user_id]

    @contextmanager
    def follow(self, user_id: str) -> Iterator[Waiter]:
        self._readers[user_id] += 1
        self._polling = self._polling or asyncio.create_task(self._poll())
        try:
            with self._database.notifier.listen(feed.topic(user_id)) as waiter:
                yield waiter
        finally:
            self._readers -= Counter([user_id])
            if not self._readers and self._polling:
                self._polling.cancel()
                self._polling = None

    async def _poll(self) -> None:
        known: dict[str, int] = {}
        while True:
            await asyncio.sleep(POLL_SECS)
            with suppress(Unavailable):
                found = await self._latest(list(self._readers))
                for user_id, _ in found.items() - known.items():
                    self._database.notifier.notify(feed.topic(user_id))
                known = found

    async def _latest(self, user_ids: list[str]) -> dict[str, int]:
        def look(session: Session) -> dict[str, int]:
            found: dict[str, int] = {}
            for start in range(0, len(user_ids), USERS_A_QUERY):
                some = col(FeedRow.user_id).in_(user_ids[start : start + USERS_A_QUERY])
                found.update(
                    session.exec(select(FeedRow.user_id, FeedRow.latest).where(some)).all()
                )
            return found

        return await self._database.read(look)
