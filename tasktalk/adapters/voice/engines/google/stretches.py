"""Follows a turn with a service that gives its last words only when the stream ends.

So each request for the words ends a stream. If the speech goes on, the next stream hears the same
stretch from its start, since half a sentence is recognised badly. A stretch that is long and ends
in quiet is settled, and not sent again.
"""

import asyncio
from collections.abc import AsyncIterator, Callable, Coroutine

import numpy as np

from tasktalk.adapters.voice.audio import FRAME_SECS, Samples, frame_levels_db, to_pcm
from tasktalk.adapters.voice.engines.interfaces import Transcript
from tasktalk.adapters.voice.input.recording import PAUSE_EDGE_FRAMES

Recognise = Callable[[AsyncIterator[bytes] | bytes], Coroutine[None, None, list[Transcript]]]
"""Takes sound as it comes, or whole."""

MIN_STRETCH_SECS = 4
MAX_STRETCH_SECS = 30
QUIET_FRAMES = 2
QUIET_BELOW_PEAK_DB = 20


class _Stream:
    def __init__(self, recognise: Recognise, backlog: list[Samples]) -> None:
        self._queue: asyncio.Queue[bytes | None] = asyncio.Queue()
        self.send(np.concatenate(backlog))
        self._has_ended = False
        self.heard = asyncio.create_task(self._hear(recognise))
        # asyncio would log an error that nobody waited for, in the provider's own words.
        self.heard.add_done_callback(lambda task: task.cancelled() or task.exception())

    def send(self, samples: Samples) -> None:
        self._queue.put_nowait(to_pcm(samples))

    def end(self) -> None:
        self._has_ended = True
        self._queue.put_nowait(None)

    async def _hear(self, recognise: Recognise) -> list[Transcript]:
        """A stream must come at about real time, so sound that is all here already goes whole."""
        sound = self._sound()
        return await recognise(b"".join([pcm async for pcm in sound]) if self._has_ended else sound)

    async def _sound(self) -> AsyncIterator[bytes]:
        while (pcm := await self._queue.get()) is not None:
            yield pcm


class StreamedRecognition:
    def __init__(self, recognise: Recognise) -> None:
        self._recognise = recognise
        self._settled: list[_Stream] = []
        self._stretch: list[Samples] = []
        self._live: _Stream | None = None
        self._unsent_frames = 0

    def feed(self, samples: Samples) -> None:
        self._stretch.append(samples)
        if self._live:
            self._live.send(samples)
        else:
            self._unsent_frames += 1
            if self._unsent_frames > PAUSE_EDGE_FRAMES:  # Fewer are just the rest of a pause.
                self._live = _Stream(self._recognise, self._stretch)
        if self._stretch_secs >= MAX_STRETCH_SECS:
            self._settle()

    async def so_far(self) -> Transcript:
        if self._stretch_secs >= MIN_STRETCH_SECS and _ends_in_quiet(self._stretch):
            self._settle()
        awaited = [asyncio.shield(stream.heard) for stream in self._settled]
        if self._stretch:
            awaited.append(self._end_stream().heard)
        parts = [part for heard in await asyncio.gather(*awaited) for part in heard if part.text]
        return Transcript.of_parts(parts)

    def close(self) -> None:
        for stream in filter(None, [*self._settled, self._live]):
            stream.end()
            stream.heard.cancel()

    @property
    def _stretch_secs(self) -> float:
        return len(self._stretch) * FRAME_SECS

    def _end_stream(self) -> _Stream:
        stream = self._live or _Stream(self._recognise, self._stretch)
        stream.end()
        self._live, self._unsent_frames = None, 0
        return stream

    def _settle(self) -> None:
        self._settled.append(self._end_stream())
        self._stretch = []


def _ends_in_quiet(frames: list[Samples]) -> bool:
    levels = frame_levels_db(np.concatenate(frames))
    return bool(levels[-QUIET_FRAMES:].max() <= levels.max() - QUIET_BELOW_PEAK_DB)
