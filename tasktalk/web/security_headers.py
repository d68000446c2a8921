"""Refuses other sites' requests, and sets headers that stop users' text from running as script."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette.websockets import WebSocketClose

POLICY_VIOLATION = 1008
POLICY = (
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'"
)
HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
}


class BrowserSafety:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "lifespan":
            await self._app(scope, receive, send)
            return
        is_api = scope["path"].startswith(("/api/", "/mcp", "/dav"))

        async def with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                if scope["path"] != "/docs":  # Swagger UI needs inline scripts and styles
                    headers.setdefault("Content-Security-Policy", POLICY)
                headers.setdefault("Cache-Control", "no-store" if is_api else "no-cache")
            await send(message)

        app = self._app
        if is_api and _from_another_site(Headers(scope=scope)):
            refusal = JSONResponse({"detail": "Another site's page may not use this API."}, 403)
            app = refusal if scope["type"] == "http" else WebSocketClose(POLICY_VIOLATION)
        await app(scope, receive, with_headers)


def _from_another_site(headers: Headers) -> bool:
    """Browsers say which site's page is asking. Other clients say nothing."""
    if site := headers.get("sec-fetch-site"):  # unlike Host, a proxy leaves this alone
        return site not in ("same-origin", "none")
    if (origin := headers.get("origin")) is None:
        return False
    hosts = {headers.get(name, "?").lower() for name in ("host", "x-forwarded-host")}
    try:
        return urlsplit(origin).netloc.lower() not in hosts
    except ValueError:
        return True
