"""The sound of one turn, on its way to a recogniser."""

from collections import deque
from collections.abc import Iterable

from tasktalk import clock
from tasktalk.adapters.voice.audio import FRAME_SECS, Samples
from tasktalk.adapters.voice.engines.interfaces import Recognition, Transcript
from tasktalk.adapters.voice.input.vad import Frame

PRE_ROLL_FRAMES = round(0.5 / FRAME_SECS)
"""Kept from before the detector noticed, so that a soft first word is not clipped."""
PAUSE_EDGE_FRAMES = round(0.16 / FRAME_SECS)


class Recording:
    def __init__(self, recognition: Recognition, pre_roll: Iterable[Frame], over: str) -> None:
        self.began_at = clock.moment()
        self.over = over
        """The words of a reply that were in the air as it began, and may be its source."""
        self.clarity = 0.0
        """The detector's highest belief that this is speech."""
        self._recognition = recognition
        self._quiet_frames = 0
        self._withheld: deque[Samples] = deque(maxlen=PAUSE_EDGE_FRAMES)
        for frame in pre_roll:
            recognition.feed(frame.samples)

    def add(self, frame: Frame) -> None:
        """Leaves out the middle of a pause, where a recogniser would end the sentence."""
        self.clarity = max(self.clarity, frame.probability)
        self._quiet_frames = 0 if frame.voiced else self._quiet_frames + 1
        if self._quiet_frames > PAUSE_EDGE_FRAMES:
            self._withheld.append(frame.samples)
            return
        while self._withheld:
            self._recognition.feed(self._withheld.popleft())
        self._recognition.feed(frame.samples)

    async def so_far(self) -> Transcript:
        return await self._recognition.so_far()

    def close(self) -> None:
        self._recognition.close()
