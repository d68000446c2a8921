"""A person on the line: a microphone that runs in real time, and a note of all that comes back."""

import asyncio
import itertools
import json
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from websockets.asyncio.client import ClientConnection, connect

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, from_pcm, silence, to_pcm

PACKET_SAMPLES = INPUT_HZ // 50
PACKET_SECS = PACKET_SAMPLES / INPUT_HZ
HISS = 0.001
PATIENCE_SECS = 6
READY_SECS = 120


@dataclass(frozen=True)
class Event:
    kind: str
    fields: dict[str, Any] = field(default_factory=dict)
    sound: Samples = field(default_factory=lambda: silence(0))
    at: float = field(default_factory=time.monotonic)


class Caller:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket = socket
        self._events: list[Event] = []
        self._news = asyncio.Condition()
        self._to_say = silence(0)
        self._sent_until = time.monotonic()

    async def tell(self, kind: str, **fields: object) -> None:
        await self._socket.send(json.dumps({"type": kind, **fields}))

    def say(self, samples: Samples) -> float:
        """Returns at once, with the moment at which the first sample reaches the microphone."""
        self._to_say = samples
        return self._sent_until

    def got(self, *kinds: str, after: float) -> list[Event]:
        return [event for event in self._events if event.kind in kinds and event.at >= after]

    async def first(self, *kinds: str, after: float, within_secs: float = PATIENCE_SECS) -> Event:
        """Raises `TimeoutError` if none comes."""
        async with asyncio.timeout(max(0, after - time.monotonic()) + within_secs), self._news:
            return (await self._news.wait_for(lambda: self.got(*kinds, after=after)))[0]

    async def listen(self) -> None:
        async for frame in self._socket:
            if isinstance(frame, bytes):
                self._events.append(Event("audio", sound=from_pcm(frame)))
            else:
                fields = json.loads(frame)
                self._events.append(Event(fields["type"], fields))
            async with self._news:
                self._news.notify_all()

    async def transmit(self) -> None:
        """Sends each packet once its last sample has been spoken, as a real microphone does."""
        room = np.random.default_rng(0).normal(0, HISS, (500, PACKET_SAMPLES)).astype(np.float32)
        self._sent_until = time.monotonic()
        for hiss in itertools.cycle(room):
            await asyncio.sleep(self._sent_until + PACKET_SECS - time.monotonic())
            self._sent_until += PACKET_SECS
            voice, self._to_say = np.split(self._to_say, [PACKET_SAMPLES])
            await self._socket.send(to_pcm(hiss + np.pad(voice, (0, PACKET_SAMPLES - len(voice)))))


@asynccontextmanager
async def dial(url: str, **start: object) -> AsyncIterator[Caller]:
    async with connect(url, proxy=None, compression=None) as socket:
        caller = Caller(socket)
        loops = [asyncio.create_task(caller.listen())]
        try:
            await caller.tell("start", sample_rate=INPUT_HZ, **start)
            await caller.first("ready", after=0, within_secs=READY_SECS)
            loops.append(asyncio.create_task(caller.transmit()))
            yield caller
        finally:
            for lease in loops:
                lease.cancel()
