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
from tasktalk.errors import Forbidden, Refusal, Unauthenticated, invalid_fields
from tasktalk.plugins.auth import AuthenticatedUser, check_bearer
from tasktalk.protocol import Event, Reply, Utterance
from tasktalk.services.tasks.models import storable
from tasktalk.web.caller import app_of
from tasktalk.web.refusals import language_asked

SHUTDOWN_GRACE_SECS = 5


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
                await check_bearer(request)
                raise await _reworded(invalid_fields(error.errors(), 1), request) from None
            except Refusal as refusal:
                raise await _reworded(refusal, request) from None

        return worded


routes = APIRouter(
    tags=["chat"],
    responses={200: {"content": {"text/event-stream": {}}}},
    route_class=_InTheirLanguage,
)


@routes.post("/chat", response_model=Reply)
async def chat(
    message: ChatMessage,
    user_id: AuthenticatedUser,
    request: Request,
    accept: Annotated[str, Header()] = "",
) -> Response:
    """One turn. With `Accept: text/event-stream`: `status`, `result`, `delta`, `done`."""
    adapter = TextAdapter(app_of(request).router, user_id)
    if "text/event-stream" not in accept:
        watch = asyncio.create_task(_interrupt_on_leaving(request, adapter))
        try:
            reply = await adapter.answer(message)
            return Response(reply.model_dump_json(), media_type="application/json")
        finally:
            watch.cancel()
    return EventSourceResponse(
        _encoded(await adapter.stream(message)),
        client_close_handler_callable=lambda _: adapter.handle_interrupt(),
        shutdown_grace_period=SHUTDOWN_GRACE_SECS,
    )


async def _reworded(refusal: Refusal, request: Request) -> Refusal:
    said, otherwise = await _said(request), language_asked(request)
    refusal.key = await app_of(request).router.word_refusal(refusal, said, otherwise)
    refusal.args = (refusal.key,)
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


async def _interrupt_on_leaving(request: Request, adapter: TextAdapter) -> None:
    if (await request.receive())["type"] == "http.disconnect":
        await adapter.handle_interrupt()


async def _encoded(events: AsyncIterator[Event]) -> AsyncIterator[dict[str, str]]:
    async for event in events:
        yield {"event": event.name, "data": json.dumps(event.data, ensure_ascii=False)}
