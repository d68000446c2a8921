"""Keeps an answer so far in its job's row, as the turn may be waiting in another worker."""

import asyncio
from collections.abc import Callable
from contextlib import suppress
from typing import Self

from sqlmodel import Session

from tasktalk.errors import Unavailable
from tasktalk.services.jobs import claims, queue
from tasktalk.storage.database import Database, notify_on_commit
from tasktalk.storage.tables import JobRow

STORE_EVERY_SECS = 0.15


class Progress:
    def __init__(
        self, database: Database, job: JobRow, is_wanted: Callable[[JobRow], bool]
    ) -> None:
        self._database = database
        self._job = job
        self._is_wanted = is_wanted
        self._answer = ""
        self._grown = asyncio.Event()

    async def __aenter__(self) -> Self:
        self._storing = asyncio.create_task(self._keep_storing())
        return self

    async def __aexit__(self, *_: object) -> None:
        self._storing.cancel()

    def note(self, answer: str) -> None:
        self._answer = answer
        self._grown.set()

    async def _keep_storing(self) -> None:
        with suppress(Unavailable):  # then the answer comes whole
            while await self._grown.wait():
                self._grown.clear()
                if not await self._database.write(self._store):
                    return
                await asyncio.sleep(STORE_EVERY_SECS)

    def _store(self, session: Session) -> bool:
        row = claims.still_held(session, self._job)
        if row is None or not self._is_wanted(row):
            return False
        row.result = {"so_far": self._answer}
        notify_on_commit(session, queue.topic(row.token))
        return True
