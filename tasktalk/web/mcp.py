"""MCP over HTTP, for whoever the token names."""

import asyncio
from importlib import import_module

from fastapi import APIRouter, Request, Response
from starlette.types import Message, Receive, Scope, Send

from tasktalk.plugins.auth import Token
from tasktalk.services.transaction.direct import Direct
from tasktalk.web.caller import app_of

routes = APIRouter(include_in_schema=False)


class _Exchange(Response):
    """The library answers for itself, once the body is known to be within our limit."""

    def __init__(self, direct: Direct, request_body: bytes) -> None:
        super().__init__()
        self._direct = direct
        self._unread = [{"type": "http.request", "body": request_body}]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def replay() -> Message:
            return self._unread.pop() if self._unread else await receive()

        # The library is slow to load: that should hold up neither the start nor others' turns.
        server = await asyncio.to_thread(import_module, "tasktalk.mcp.server")
        await server.serve_request(self._direct, scope, replay, send)


@routes.post("/mcp")
async def exchange(request: Request, token: Token) -> Response:
    app = app_of(request)
    direct = Direct(app.settings, app.database, await app.accounts.identify(token))
    return _Exchange(direct, await request.body())
