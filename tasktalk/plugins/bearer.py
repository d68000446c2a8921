"""The dependencies that tell a route who is calling."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tasktalk.errors import Unauthenticated


async def _token(
    bearer: Annotated[HTTPAuthorizationCredentials | None, Depends(HTTPBearer(auto_error=False))],
) -> str:
    if bearer is None:
        raise Unauthenticated("Send a token as `Authorization: Bearer TOKEN`.")
    return bearer.credentials


Token = Annotated[str, Depends(_token)]


async def _user_id(user_id: str, request: Request, token: Token) -> str:
    await request.app.state.tasktalk.accounts.authenticate(user_id, token)
    return user_id


AuthenticatedUser = Annotated[str, Depends(_user_id)]
"""The `{user_id}` in a route's path, once the bearer token has proved to be that user's."""
