"""Turns bad requests into JSON errors that name the cause."""

from fastapi import FastAPI, HTTPException, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from tasktalk.errors import Refusal, TooFast, Unauthenticated, name_faults

MAX_BODY_BYTES = 2**20


def handle_refusals(api: FastAPI) -> None:
    api.add_middleware(BodyLimit)

    @api.exception_handler(Refusal)
    async def refused(_: Request, refusal: Refusal) -> JSONResponse:
        headers = {}
        if isinstance(refusal, TooFast):
            headers["Retry-After"] = str(refusal.retry_after_secs)
        if isinstance(refusal, Unauthenticated):
            headers["WWW-Authenticate"] = "Bearer"
        return JSONResponse({"detail": str(refusal)}, refusal.status, headers)

    @api.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        faults = ((fault["loc"][1:] or fault["loc"], fault["msg"]) for fault in error.errors())
        return JSONResponse({"detail": name_faults(faults)}, 422)

    @api.exception_handler(400)
    async def unreadable(_: Request, __: Exception) -> JSONResponse:
        """FastAPI's status for a body that is not UTF-8, or is nested too deeply."""
        return JSONResponse({"detail": "body: can't be read as JSON"}, 422)

    @api.exception_handler(Exception)
    async def failed(_: Request, __: Exception) -> JSONResponse:
        return JSONResponse({"detail": "Something went wrong on the server."}, 500)


class BodyLimit:
    """Counts while reading, as a client need not declare its body's length."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        received = 0

        async def counted() -> Message:
            nonlocal received
            message = await receive()
            received += len(message.get("body", b""))
            if received > MAX_BODY_BYTES:  # FastAPI lets no other error out of reading a body
                raise HTTPException(413, "A request's body may be at most 1 MiB.")
            return message

        await self._app(scope, counted if scope["type"] == "http" else receive, send)
