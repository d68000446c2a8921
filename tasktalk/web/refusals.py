"""Turns bad requests into JSON errors that name the cause."""

from dataclasses import dataclass
from http import HTTPMethod
from typing import Any

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.requests import ClientDisconnect
from starlette.routing import Match
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tasktalk.errors import Invalid, Refusal, TooFast, TooLarge, Unauthenticated, invalid_fields
from tasktalk.languages import Language
from tasktalk.plugins.auth import check_bearer

MAX_BODY_BYTES = 2**20

_DETAIL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
ERROR_RESPONSES: dict[int | str, dict[str, Any]] = {
    status: {"description": meaning, "content": {"application/json": {"schema": _DETAIL}}}
    for status, meaning in {
        "4XX": "Refused, and nothing was changed. `detail` names the cause. 401: no valid token. "
        "403: not allowed. 404: no such thing. 409: it clashes with what is stored. "
        "413: too large. 422: invalid. 429: too fast; see `Retry-After`.",
        "503": "Something that the server needs is unavailable. Try again.",
    }.items()
}
"""What the OpenAPI schema says of every route."""


def language_asked(request: Request) -> Language:
    """By the first choice in `Accept-Language`. Roman Urdu is `ur-Latn`."""
    first = request.headers.get("accept-language", "").lower()
    return "roman_ur" if first.startswith("ur-latn") else "ur" if first.startswith("ur") else "en"


def handle_refusals(api: FastAPI) -> None:
    api.add_middleware(BodyLimit)

    @api.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> JSONResponse:
        headers = {}
        if isinstance(refusal, TooFast):
            headers["Retry-After"] = str(refusal.retry_after_secs)
        if isinstance(refusal, Unauthenticated):
            headers["WWW-Authenticate"] = "Bearer"
        return JSONResponse(
            {"detail": refusal.worded(language_asked(request))}, refusal.status, headers
        )

    async def bad_body(request: Request, refusal: Refusal) -> JSONResponse:
        """FastAPI reads a body before it checks the token, but a bad token is told first."""
        if request.url.path.startswith("/api/") and "user_id" in request.path_params:
            try:
                await check_bearer(request)
            except Refusal as stranger:
                refusal = stranger
        return await refused(request, refusal)

    @api.exception_handler(413)
    async def too_large(request: Request, error: HTTPException) -> JSONResponse:
        return await bad_body(request, TooLarge(error.detail))

    @api.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> JSONResponse:
        return await bad_body(request, invalid_fields(error.errors(), skipped_places=1))

    @api.exception_handler(400)
    async def unreadable(request: Request, _: Exception) -> JSONResponse:
        """FastAPI's status for a body that is not UTF-8, or is nested too deeply."""
        return await bad_body(request, Invalid("error.body_not_json"))

    @api.exception_handler(405)
    async def wrong_method(request: Request, _: Exception) -> JSONResponse:
        """Starlette's `Allow` names only the first of a path's routes."""
        allowed = ", ".join(
            method
            for method in HTTPMethod
            for scope in [{**request.scope, "method": method}]
            if any(route.matches(scope)[0] is Match.FULL for route in api.routes)
        )
        headers = {"Allow": allowed or "GET, HEAD"}  # a static file is no route's
        return JSONResponse({"detail": "Method Not Allowed"}, 405, headers)

    @api.exception_handler(Exception)
    async def failed(_: Request, __: Exception) -> JSONResponse:
        return JSONResponse({"detail": "Something went wrong on the server."}, 500)


@dataclass
class _Allowance:
    max_bytes: int = MAX_BODY_BYTES
    refusal: str = "error.body_too_large"


async def read_large_body(request: Request, max_bytes: int, refusal: str) -> bytes:
    """For a route that has its own limit, and knows by now who is calling."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal() and float(declared) > max_bytes:
        raise TooLarge(refusal)
    allowance: _Allowance = request.scope["allowance"]
    allowance.max_bytes, allowance.refusal = max_bytes, refusal
    try:
        return await request.body()
    except ClientDisconnect:
        raise Invalid("error.body_cut_off") from None


class BodyLimit:
    """Counts while reading, as a client need not declare its body's length."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0
        allowance = scope["allowance"] = _Allowance()

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > allowance.max_bytes:  # FastAPI lets no other error out of reading a body
                raise HTTPException(413, allowance.refusal)
            return message

        await self._app(scope, counted if scope["type"] == "http" else receive, send)
