"""The dependency that tells a route who is calling."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tasktalk.errors import Unauthenticated

Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))]


async def checked_token(user_id: str, request: Request, bearer: Bearer) -> str:
    if bearer is None:
        raise Unauthenticated("Send a token as `Authorization: Bearer TOKEN`.")
    await request.app.state.tasktalk.accounts.authenticate(user_id, bearer.credentials)
    return bearer.credentials


async def _user_id(user_id: str, _: Annotated[str, Depends(checked_token)]) -> str:
    return user_id


AuthenticatedUser = Annotated[str, Depends(_user_id)]
"""The `{user_id}` in a route's path, once the bearer token has proved to be that user's."""
