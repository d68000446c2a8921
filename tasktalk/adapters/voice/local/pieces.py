"""Makes a recogniser of short recordings follow a turn of any length."""

import asyncio
from collections.abc import Callable, Coroutine

import numpy as np

from tasktalk.adapters.voice.audio import FRAME_SECS, Samples, frame_levels_db
from tasktalk.adapters.voice.speech import Transcript

MAX_PIECE_SECS = 16
MIN_PIECE_SECS = 6
MIN_TAIL_SECS = 2
"""Left after a cut, so that the last piece of a turn is never just silence."""
GAP_SECS = 0.2


class PiecewiseRecognition:
    """Finished pieces are recognised once, while the person talks on; only the tail is redone."""

    def __init__(self, recognise: Callable[[Samples], Coroutine[None, None, Transcript]]) -> None:
        self._recognise = recognise
        self._pieces: list[asyncio.Task[Transcript]] = []
        self._tail: list[Samples] = []

    def feed(self, samples: Samples) -> None:
        self._tail.append(samples)
        if len(self._tail) * FRAME_SECS >= MAX_PIECE_SECS:
            cut = _quietest_gap(self._tail)
            piece, self._tail = np.concatenate(self._tail[:cut]), self._tail[cut:]
            self._pieces.append(asyncio.create_task(self._recognise(piece)))

    async def so_far(self) -> Transcript:
        pieces, tail = list(self._pieces), np.concatenate(self._tail)
        parts = [await asyncio.shield(piece) for piece in pieces]
        parts.append(await self._recognise(tail))
        # A piece with no confidence is Whisper's loop over noise, unless it is all there is.
        return Transcript.of_parts([part for part in parts if part.confidence] or parts[-1:])

    def close(self) -> None:
        for piece in self._pieces:
            piece.cancel()


def _quietest_gap(frames: list[Samples]) -> int:
    """The frame in the middle of the best pause at which to cut."""
    gap = np.ones(round(GAP_SECS / FRAME_SECS))
    levels = np.convolve(frame_levels_db(np.concatenate(frames)), gap, "same")
    first, last = round(MIN_PIECE_SECS / FRAME_SECS), -round(MIN_TAIL_SECS / FRAME_SECS)
    return first + int(levels[first:last].argmin())
