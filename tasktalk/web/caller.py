"""Who is calling a route, and their transactions."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Annotated, TypeVar

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer
from pydantic import BaseModel, Field
from sqlmodel import Session

from tasktalk.app import App
from tasktalk.errors import Unauthenticated
from tasktalk.protocol import Json
from tasktalk.services.models import Identifier, ZoneName
from tasktalk.services.rates import DIRECT_WRITES_PER_MINUTE, Rate
from tasktalk.services.receipts import Receipt
from tasktalk.services.scope import Scope

T = TypeVar("T")


class Write(BaseModel):
    """What every write may carry."""

    request_id: Identifier | None = Field(None, description="A repeat gets the first answer")
    timezone: ZoneName | None = None


class Addition(Write):
    # Other programs add tasks at any moment, and "undo" must not take those for the person's own.
    undoable: bool = Field(False, description="The person made it themselves, so they may undo it")


@dataclass(frozen=True)
class _Caller:
    app: App
    user_id: str
    route: str
    token: str = field(repr=False)

    async def read(self, work: Callable[[Scope], T]) -> T:
        return await self.app.database.read(lambda session: work(Scope(session, self.user_id)))

    async def write(
        self, body: Write, work: Callable[[Scope], BaseModel], *, undoable: bool = True
    ) -> Json:
        """A direct write: it asks no question, and happens once for its id."""
        is_limited = self.app.settings.turns_per_minute > 0
        rate = Rate("writes", DIRECT_WRITES_PER_MINUTE if is_limited else 0)
        receipt = Receipt(body.request_id, (self.route, body.model_dump(exclude_unset=True)))

        def once(session: Session) -> Json:
            scope = Scope(session, self.user_id, writing=True, timezone=body.timezone)
            if (earlier := receipt.earlier_answer(scope)) is not None:
                return earlier
            rate.spend(scope)
            answer = work(scope).model_dump(mode="json")
            if undoable:
                scope.journal.seal(body.request_id)
            receipt.keep(scope, answer)
            return answer

        return await self.app.database.write(once)


def app_of(request: Request) -> App:
    app: App = request.app.state.tasktalk
    return app


async def _authenticated(
    user_id: str,
    request: Request,
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> _Caller:
    if bearer is None:
        raise Unauthenticated("Send a token as `Authorization: Bearer TOKEN`.")
    app = app_of(request)
    await app.accounts.authenticate(user_id, bearer.credentials)
    return _Caller(app, user_id, f"{request.method} {request.url.path}", bearer.credentials)


async def _bodiless_write(body: Write | None = None, request_id: Identifier | None = None) -> Write:
    return Write(request_id=request_id or (body.request_id if body else None))


Caller = Annotated[_Caller, Depends(_authenticated)]
Deletion = Annotated[Write, Depends(_bodiless_write)]
"""Not every client can give a DELETE a body, so its `request_id` may be in the query."""
