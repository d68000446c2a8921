"""The chat route, as JSON and as server-sent events."""

import asyncio
import json
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Header, Request
from sse_starlette import EventSourceResponse

from tasktalk.adapters.text import ChatMessage, TextAdapter
from tasktalk.protocol import Event, Reply
from tasktalk.web.caller import Caller

SHUTDOWN_GRACE_SECS = 5

routes = APIRouter(tags=["chat"])


@routes.post("/chat", response_model=Reply, responses={200: {"content": {"text/event-stream": {}}}})
async def chat(
    message: ChatMessage, caller: Caller, request: Request, accept: Annotated[str, Header()] = ""
) -> Reply | EventSourceResponse:
    """One turn. With `Accept: text/event-stream`: `status`, `result`, `delta` and `done` events."""
    adapter = TextAdapter(caller.app.router, caller.user_id)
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
