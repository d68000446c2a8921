"""A call's token, which must stay good for as long as the call lasts."""

import asyncio
from collections.abc import Awaitable, Callable
from contextlib import suppress

from tasktalk import clock
from tasktalk.adapters.voice.call.transport import CloseCode, Hangup
from tasktalk.errors import Forbidden, Unauthenticated, Unavailable

Authenticate = Callable[[str, str], Awaitable[float]]
"""Checks a user's token and gives its expiry as a Unix time, or raises a `Refusal`."""

RECHECK_SECS = 5


class Credential:
    def __init__(self, user_id: str, authenticate: Authenticate) -> None:
        self._user_id = user_id
        self._authenticate = authenticate
        self._token = ""
        self._expires_at = 0.0

    async def present(self, token: str) -> None:
        """A token that is refused leaves the earlier one in force."""
        self._expires_at = await self._authenticate(self._user_id, token)
        self._token = token

    async def expired(self) -> None:
        """Returns at expiry. Hangs up sooner if the token is revoked."""
        while self._secs_left > 0:
            await asyncio.sleep(min(self._secs_left, RECHECK_SECS))
            token = self._token
            try:
                with suppress(Unavailable):  # an outage is no reason to hang up
                    await self._authenticate(self._user_id, token)
            except (Unauthenticated, Forbidden) as refusal:
                if self._secs_left > 0 and token == self._token:
                    raise Hangup(CloseCode.REFUSED, str(refusal)) from None

    @property
    def _secs_left(self) -> float:
        return self._expires_at - clock.now()
