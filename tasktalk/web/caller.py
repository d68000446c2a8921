"""Who is calling a route, and their transactions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from pydantic import BaseModel, Field

from tasktalk.app import App
from tasktalk.plugins.auth import AuthenticatedUser, Token
from tasktalk.protocol import Json
from tasktalk.services.tasks.models import Identifier, SentAt, ZoneName
from tasktalk.services.transaction.direct import Direct
from tasktalk.services.transaction.idempotency import Receipt
from tasktalk.services.transaction.scope import Scope

T = TypeVar("T")


class Write(BaseModel):
    """What every write may carry."""

    request_id: Identifier | None = Field(None, description="A repeat gets the first answer")
    timezone: ZoneName | None = None
    sent_at: SentAt | None = Field(None, description="When it was made, if it had to wait")


class Addition(Write):
    # Other programs add tasks at any moment, and "undo" must not take those for the person's own.
    undoable: bool = Field(False, description="The person made it themselves, so they may undo it")


@dataclass(frozen=True)
class _Caller:
    app: App
    user_id: str
    route: str
    token: str = field(repr=False)

    @property
    def device_id(self) -> str | None:
        return self.app.accounts.tokens.device_of(self.token)

    @property
    def _direct(self) -> Direct:
        return Direct(self.app.settings, self.app.database, self.user_id)

    async def read(self, work: Callable[[Scope], T]) -> T:
        return await self._direct.read(work)

    async def write(
        self, body: Write, work: Callable[[Scope], BaseModel], *, undoable: bool = True
    ) -> Json:
        receipt = Receipt(body.request_id, (self.route, body.model_dump(exclude_unset=True)))
        return await self._direct.write(
            receipt, work, timezone=body.timezone, sent_at=body.sent_at, undoable=undoable
        )


def app_of(request: Request) -> App:
    app: App = request.app.state.tasktalk
    return app


async def _authenticated(user_id: AuthenticatedUser, request: Request, token: Token) -> _Caller:
    return _Caller(app_of(request), user_id, f"{request.method} {request.url.path}", token)


async def _bodiless_write(body: Write | None = None, request_id: Identifier | None = None) -> Write:
    return Write(request_id=request_id or (body.request_id if body else None))


Caller = Annotated[_Caller, Depends(_authenticated)]
Deletion = Annotated[Write, Depends(_bodiless_write)]
"""Not every client can give a DELETE a body, so its `request_id` may be in the query."""
