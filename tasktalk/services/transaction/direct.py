"""One user's reads and writes outside any conversation, as the HTTP API and MCP make them."""

from collections.abc import Callable
from datetime import datetime
from typing import TypeVar

from pydantic import BaseModel
from sqlmodel import Session

from tasktalk.protocol import Json
from tasktalk.services.transaction.idempotency import Receipt
from tasktalk.services.transaction.rates import DIRECT_WRITES_PER_MINUTE, Rate
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import Settings
from tasktalk.storage.database import Database

T = TypeVar("T")


class Direct:
    def __init__(self, settings: Settings, database: Database, user_id: str) -> None:
        self._database = database
        self._user_id = user_id
        self._rate = Rate("writes", DIRECT_WRITES_PER_MINUTE if settings.turns_per_minute else 0)

    async def read(self, work: Callable[[Scope], T]) -> T:
        return await self._database.read(lambda session: work(Scope(session, self._user_id)))

    async def write(
        self,
        receipt: Receipt,
        work: Callable[[Scope], BaseModel],
        *,
        timezone: str | None = None,
        sent_at: datetime | None = None,
        undoable: bool = True,
    ) -> Json:
        """It asks no question, and happens once for its `request_id`."""

        def once(session: Session) -> Json:
            scope = Scope(session, self._user_id, writing=True, timezone=timezone, now=sent_at)
            if (earlier := receipt.earlier_answer(scope)) is not None:
                return earlier
            self._rate.spend(scope)
            answer = work(scope).model_dump(mode="json")
            if undoable:
                scope.journal.seal(receipt.request_id)
            receipt.keep(scope, answer)
            return answer

        return await self._database.write(once)
