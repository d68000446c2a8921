"""The job that takes one piece of news to one destination, at least once."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from weakref import WeakValueDictionary

from sqlmodel import Session

from tasktalk.errors import Invalid, NotFound, Unauthenticated
from tasktalk.protocol import Json, Reply
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.destinations.sender import Sender
from tasktalk.services.jobs.kind import GiveUp, JobKind, TryAgain
from tasktalk.services.news import News
from tasktalk.services.reminders import announced
from tasktalk.services.transaction.scope import Scope
from tasktalk.services.vault import Unreadable, Vault
from tasktalk.settings import OWNER
from tasktalk.storage.database import Database
from tasktalk.storage.tables import JobRow


@dataclass
class Delivery(JobKind):
    name = destination_store.JOB
    at_once = 5 * destination_store.MAX_WAITING  # most of them only wait in their lane
    max_attempts = 12

    database: Database
    vault: Vault
    senders: Mapping[str, Sender]
    word: Callable[[str, Scope, News], Reply]
    """For a kind of destination."""
    _lanes: WeakValueDictionary[str, asyncio.Lock] = field(default_factory=WeakValueDictionary)

    async def check(self, user_id: str, kind: str, address: str) -> str:
        """Gives the name of the address's service."""
        if kind not in self.senders:
            raise Invalid("error.unknown_destination_kind", senders=", ".join(self.senders))
        async with self._lane(f"user/{user_id}"):
            return await self.senders[kind].check(address, trusted=user_id == OWNER)

    async def run(self, job: JobRow) -> Json:
        destination_id = job.payload["destination_id"]
        try:
            async with self._lane(destination_id):
                kind, address, reply = await self.database.read(partial(self._prepare, job))
                if reply:
                    await self.senders[kind].send(address, reply, trusted=job.user_id == OWNER)
        except TryAgain as failure:
            if job.payload.get("once"):
                raise GiveUp(failure.cause) from None
            note = partial(
                destination_store.note_try, destination_id=destination_id, failure=failure.cause
            )
            await self.database.write(note)
            raise
        return {}

    def ended(self, scope: Scope, job: JobRow) -> None:
        destination_id, cause = job.payload["destination_id"], job.result.get("cause")
        destination_store.note_try(scope.session, destination_id, cause)
        if cause == "gone":
            with suppress(NotFound):
                destination_store.remove(scope, destination_id)

    def _lane(self, key: str) -> asyncio.Lock:
        """One at a time, so that a slow service holds up only its own messages."""
        return self._lanes.setdefault(key, asyncio.Lock())

    def _prepare(self, job: JobRow, session: Session) -> tuple[str, str, Reply | None]:
        """There is no reply to send if the news is all out of date."""
        try:
            scope = Scope(session, job.user_id)
            row = destination_store.get(scope, job.payload["destination_id"])
            address = self.vault.open(row.sealed_address)
        except (NotFound, Unauthenticated):
            raise GiveUp("removed") from None
        except Unreadable:
            raise GiveUp("unreadable") from None
        if row.kind not in self.senders:  # its channel is off, at least in this worker
            raise TryAgain("off")
        news = News(**job.payload["news"])
        news.results = announced.still_due(scope, news.results)
        return row.kind, address, self.word(row.kind, scope, news) if news.results else None
