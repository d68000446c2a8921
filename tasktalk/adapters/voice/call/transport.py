"""The connection to one client, whatever carries it."""

import asyncio
import json
from enum import IntEnum
from typing import Protocol

SEND_TIMEOUT_SECS = 15


class CloseCode(IntEnum):
    """As WebSockets number them."""

    NORMAL = 1000
    GOING_AWAY = 1001
    REFUSED = 1008
    TOO_BIG = 1009
    FAULT = 1011
    BUSY = 1013


class Hangup(Exception):  # noqa: N818
    """Ends a call. The reason is fit to show to the caller."""

    def __init__(self, code: CloseCode = CloseCode.NORMAL, reason: str = "") -> None:
        super().__init__(reason)
        self.code = code
        self.reason = reason


class Transport(Protocol):
    """`receive` and `send` raise `Hangup` once the client has gone."""

    async def receive(self) -> str | bytes: ...

    async def send(self, frame: str | bytes) -> None: ...

    async def close(self, code: CloseCode, reason: str) -> None: ...


class Outbox:
    """Sends frames in order. Those who can wait for it do, so a slow reader never fills memory."""

    def __init__(self, transport: Transport) -> None:
        self._transport = transport
        self._frames: asyncio.Queue[str | bytes] = asyncio.Queue()

    def post(self, kind: str, /, **fields: object) -> None:
        self._frames.put_nowait(event(kind, **fields))

    async def send_audio(self, pcm: bytes) -> None:
        """Waits until it is sent, so that a `pause` is never stuck behind much audio."""
        self._frames.put_nowait(pcm)
        await self.drained()

    async def drained(self) -> None:
        await self._frames.join()

    async def run(self) -> None:
        while True:
            frame = await self._frames.get()
            try:
                async with asyncio.timeout(SEND_TIMEOUT_SECS):
                    await self._transport.send(frame)
            except TimeoutError:
                raise Hangup(CloseCode.REFUSED, "The client stopped reading.") from None
            self._frames.task_done()


def event(kind: str, /, **fields: object) -> str:
    return json.dumps({"type": kind, **fields})
