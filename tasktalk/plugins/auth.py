"""The dependencies that tell a route who is calling."""

from typing import Annotated

from fastapi import Depends, Request
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from tasktalk.errors import Unauthenticated

_BEARER = HTTPBearer(auto_error=False)
_Bearer = Annotated[HTTPAuthorizationCredentials | None, Depends(_BEARER)]


async def _token(bearer: _Bearer) -> str:
    if bearer is None:
        raise Unauthenticated("error.token_missing")
    return bearer.credentials


Token = Annotated[str, Depends(_token)]


async def _user_id(user_id: str, request: Request, bearer: _Bearer) -> str:
    await request.app.state.tasktalk.accounts.authenticate(user_id, await _token(bearer))
    return user_id


async def check_bearer(request: Request) -> None:
    """For a request that failed before its dependencies could run."""
    await _user_id(request.path_params["user_id"], request, await _BEARER(request))


AuthenticatedUser = Annotated[str, Depends(_user_id)]
"""The `{user_id}` in a route's path, once the bearer token has proved to be that user's."""
