"""Sends one prompt to a model."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing, suppress
from dataclasses import replace

import httpx2

from tasktalk import metrics
from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services.agents import wire
from tasktalk.services.agents.failures import TemperatureRefused, failure_of
from tasktalk.services.agents.store import Target
from tasktalk.services.jobs.kind import GiveUp, TryAgain
from tasktalk.services.outbound import outbound_guard

MAX_ANSWER_CHARS = 20_000
MAX_EVENT_BYTES = 2**20
MAX_STREAM_BYTES = 2**25
MAX_ERROR_BYTES = 2**14
CONNECT_SECS = 10
ERROR_SECS = 5
SILENCE_SECS = 120

_UNSTORABLE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff]")

OnText = Callable[[str], None]


async def ask(
    target: Target,
    prompt: str,
    *,
    on_text: OnText | None = None,
    silence_secs: float = SILENCE_SECS,
) -> str:
    """Gives the answer, and passes `on_text` all that there is of it as it grows.

    Raises `TryAgain` (busy, down, timeout, unreachable) or `GiveUp` (address, credit, declined,
    empty, key, redirect, rejected, unreadable).
    """
    with metrics.timed(metrics.MODEL_CALL_SECONDS, "agent"):
        if target.temperature is not None:
            with suppress(TemperatureRefused):
                post = wire.post_for(target, prompt)
                return await _send(target, post, on_text, silence_secs)
            target = replace(target, temperature=None)
        return await _send(target, wire.post_for(target, prompt), on_text, silence_secs)


async def _send(
    target: Target, post: wire.Post, on_text: OnText | None, silence_secs: float
) -> str:
    try:
        async with (
            outbound_guard.http_client(target.allow_private) as http,
            http.stream(
                "POST",
                post.url,
                headers=post.headers | {"Accept-Encoding": "identity"},
                json=post.body,
                timeout=httpx2.Timeout(silence_secs, connect=CONNECT_SECS),
            ) as response,
        ):
            if not response.is_success:
                raise failure_of(response.status_code, response.headers, await _start_of(response))
            answer = await _read(target, response, on_text)
    except (Invalid, httpx2.InvalidURL):
        raise GiveUp("address") from None
    except httpx2.SSEError:
        raise GiveUp("unreadable") from None
    except httpx2.TimeoutException:
        raise TryAgain("timeout") from None
    except httpx2.HTTPError:
        raise TryAgain("unreachable") from None
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise GiveUp("unreadable") from None
    if not answer.strip():
        raise GiveUp("empty")
    return answer.strip()


async def _start_of(response: httpx2.Response) -> bytes:
    """The status stands even if the body never comes."""
    body = b""
    with suppress(httpx2.HTTPError, TimeoutError):
        async with asyncio.timeout(ERROR_SECS):
            async for data in response.aiter_raw():
                if len(body := body + data) >= MAX_ERROR_BYTES:
                    break
    return body


async def _read(target: Target, response: httpx2.Response, on_text: OnText | None) -> str:
    answer = ""
    if response.headers.get("Content-Encoding", "identity") != "identity":  # it was not asked for
        raise GiveUp("unreadable")
    is_streamed = "text/event-stream" in response.headers.get("Content-Type", "")
    async with aclosing(_events(response) if is_streamed else _whole(response)) as chunks:
        async for chunk in chunks:
            piece = wire.read_piece(target, chunk) if chunk else wire.Piece("", is_last=True)
            answer += _UNSTORABLE.sub("", piece.text)
            if len(answer) > MAX_ANSWER_CHARS:
                return f"{answer[: MAX_ANSWER_CHARS - 1]}…"
            if piece.is_last or not is_streamed:
                return answer
            if piece.text and on_text:
                on_text(answer)
    raise TryAgain("down")  # it broke off


async def _events(response: httpx2.Response) -> AsyncGenerator[Json | None, None]:
    """Yields the stream's events, and None for its mark of the end."""
    async for event in httpx2.EventSource(response, max_event_size=MAX_EVENT_BYTES):
        if response.num_bytes_downloaded > MAX_STREAM_BYTES:
            raise GiveUp("unreadable")
        if data := event.data.strip():
            yield None if data == "[DONE]" else json.loads(data)


async def _whole(response: httpx2.Response) -> AsyncGenerator[Json | None, None]:
    """From a server that does not stream."""
    body = bytearray()
    async for data in response.aiter_raw():
        if len(body := body + data) > MAX_EVENT_BYTES:
            raise GiveUp("unreadable")
    yield json.loads(body)
