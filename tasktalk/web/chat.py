"""The chat route, as JSON and as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Request
from sse_starlette import EventSourceResponse

from tasktalk.adapters.text import ChatMessage, TextAdapter
from tasktalk.api import AuthenticatedUser, Channel, Reply, TextFormatter
from tasktalk.protocol import Event

SHUTDOWN_GRACE_SECS = 5


class ChatChannel(Channel):
    name = "chat"
    formatter = TextFormatter

    def routes(self) -> APIRouter:
        routes = APIRouter(tags=["chat"], responses={200: {"content": {"text/event-stream": {}}}})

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
