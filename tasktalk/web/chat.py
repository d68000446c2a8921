"""The chat route, as JSON and as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator, Callable, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Annotated, Any

from fastapi import APIRouter, Header, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from sse_starlette import EventSourceResponse

from tasktalk.adapters.text import ChatMessage, TextAdapter
from tasktalk.api import AuthenticatedUser, Channel, Reply, TextFormatter
from tasktalk.errors import Forbidden, Invalid, Refusal, Unauthenticated
from tasktalk.protocol import MAX_MESSAGE_CHARS, Event, Utterance
from tasktalk.services.models import storable
from tasktalk.web.caller import app_of

SHUTDOWN_GRACE_SECS = 5


class ChatChannel(Channel):
    name = "chat"
    formatter = TextFormatter

    def routes(self) -> APIRouter:
        routes = APIRouter(
            tags=["chat"],
            responses={200: {"content": {"text/event-stream": {}}}},
            route_class=_InTheirLanguage,
        )

        @routes.post("/api/{user_id}/chat", response_model=Reply)
        async def chat(
            message: ChatMessage,
            user_id: AuthenticatedUser,
            request: Request,
            accept: Annotated[str, Header()] = "",
        ) -> Reply | EventSourceResponse:
            """One turn. With `Accept: text/event-stream`: `status`, `result`, `delta`, `done`."""
            return await _turn(TextAdapter(self.host, user_id), message, request, accept)

        return routes


class _InTheirLanguage(APIRoute):
    """Around the whole route, as checking the token or the body may refuse before it begins."""

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def worded(request: Request) -> Response:
            try:
                return await handle(request)
            except (Unauthenticated, Forbidden):  # no model runs for a stranger
                raise
            except RequestValidationError as error:
                if [fault["loc"] for fault in error.errors()] == [("body", "message")]:
                    await _refuse_if_too_long(request)
                raise
            except Refusal as refusal:
                raise await _reworded(refusal, request) from None

        return worded


async def _refuse_if_too_long(request: Request) -> None:
    """The body's other faults are a program's, and not the person's."""
    if len((await _said(request)).text) > MAX_MESSAGE_CHARS:
        refusal = Invalid(f"A message may have at most {MAX_MESSAGE_CHARS:,} characters.")
        raise Invalid(f"message: {await _reworded(refusal, request)}")


async def _reworded(refusal: Refusal, request: Request) -> Refusal:
    refusal.args = (await app_of(request).router.word_refusal(refusal, await _said(request)),)
    return refusal


async def _said(request: Request) -> Utterance:
    """As much as can be read of a body that may not have been checked."""
    blank = Utterance(user_id=request.path_params["user_id"])
    with suppress(ValueError, TypeError, KeyError, RecursionError):
        body = await request.json()
        text, conversation_id = body["message"], body.get("conversation_id") or ""
        if isinstance(text, str) and isinstance(conversation_id, str):
            return replace(blank, text=text, conversation_id=storable(conversation_id))
    return blank


async def _turn(
    adapter: TextAdapter, message: ChatMessage, request: Request, accept: str
) -> Reply | EventSourceResponse:
    if "text/event-stream" not in accept:
        watch = asyncio.create_task(_interrupt_on_leaving(request, adapter))
        try:
            return await adapter.answer(message)
        finally:
            watch.cancel()
    return EventSourceResponse(
        _encoded(await adapter.stream(message)),
        client_close_handler_callable=lambda _: adapter.handle_interrupt(),
        shutdown_grace_period=SHUTDOWN_GRACE_SECS,
    )


async def _interrupt_on_leaving(request: Request, adapter: TextAdapter) -> None:
    if (await request.receive())["type"] == "http.disconnect":
        await adapter.handle_interrupt()


async def _encoded(events: AsyncIterator[Event]) -> AsyncIterator[dict[str, str]]:
    async for event in events:
        yield {"event": event.name, "data": json.dumps(event.data, ensure_ascii=False)}
