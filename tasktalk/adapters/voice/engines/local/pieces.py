"""Makes a recogniser of short recordings follow a turn of any length."""

import asyncio
from collections.abc import Callable, Coroutine

import numpy as np

from tasktalk.adapters.voice.audio import FRAME_SECS, Samples, frame_levels_db
from tasktalk.adapters.voice.engines.interfaces import Transcript

MAX_PIECE_SECS = 16
MIN_PIECE_SECS = 6
MIN_TAIL_SECS = 2
"""Left after a cut, so that the last piece of a turn is never just silence."""
GAP_SECS = 0.2


class PiecewiseRecognition:
    """Finished pieces are recognised once, while the person talks on; only the tail is redone."""

    def __init__(self, recognise: Callable[[Samples], Coroutine[None, None, Transcript]]) -> None:
        self._recognise = recognise
        self._pieces: list[asyncio.Task[list[Transcript]]] = []
        self._tail: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._tail.append(samples)
        if len(self._tail) * FRAME_SECS >= MAX_PIECE_SECS:
            cut = _quietest_gap(self._tail, MIN_PIECE_SECS, MIN_TAIL_SECS)
            piece, self._tail = self._tail[:cut], self._tail[cut:]
            self._pieces.append(asyncio.create_task(self._heard_in(piece)))

    async def so_far(self) -> Transcript:
        pieces, tail = list(self._pieces), list(self._tail)
        parts = [part for piece in pieces for part in await asyncio.shield(piece)]
        parts += await self._heard_in(tail)
        # A piece with no confidence is Whisper's loop over noise, unless it is all there is.
        return Transcript.of_parts([part for part in parts if part.confidence] or parts[-1:])

    def close(self) -> None:
        for piece in self._pieces:
            piece.cancel()

    async def _heard_in(self, frames: list[Samples]) -> list[Transcript]:
        """Whisper can loop on long speech that repeats itself, and still get each half right."""
        whole = await self._recognise(np.concatenate(frames))
        secs = len(frames) * FRAME_SECS
        if whole.confidence or secs < MIN_PIECE_SECS:
            return [whole]
        cut = _quietest_gap(frames, secs / 3, secs / 3)
        return [*await self._heard_in(frames[:cut]), *await self._heard_in(frames[cut:])]


def _quietest_gap(frames: list[Samples], least_before_secs: float, least_after_secs: float) -> int:
    """The frame in the middle of the best pause at which to cut."""
    gap = np.ones(round(GAP_SECS / FRAME_SECS))
    levels = np.convolve(frame_levels_db(np.concatenate(frames)), gap, "same")
    first, last = round(least_before_secs / FRAME_SECS), -round(least_after_secs / FRAME_SECS)
    return first + int(levels[first:last].argmin())
