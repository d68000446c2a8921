"""The sound of one turn, on its way to a recogniser."""

from collections import deque
from collections.abc import Iterable

from tasktalk import clock
from tasktalk.adapters.voice.audio import FRAME_SECS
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
        self.frames: list[Frame] = []
        """What the recogniser has been given."""
        self._recognition = recognition
        self._quiet_frames = 0
        self._withheld: deque[Frame] = deque(maxlen=PAUSE_EDGE_FRAMES)
        for frame in pre_roll:
            self._feed(frame)

    def add(self, frame: Frame) -> None:
        """Leaves out the middle of a pause, where a recogniser would end the sentence."""
        self.clarity = max(self.clarity, frame.probability)
        self._quiet_frames = 0 if frame.voiced else self._quiet_frames + 1
        if self._quiet_frames > PAUSE_EDGE_FRAMES:
            self._withheld.append(frame)
            return
        while self._withheld:
            self._feed(self._withheld.popleft())
        self._feed(frame)

    async def so_far(self) -> Transcript:
        return await self._recognition.so_far()

    def close(self) -> None:
        self._recognition.close()

    def followed_by(self, rest: "Recording", recognition: Recognition) -> "Recording":
        """The two as one, with no more of the pause between them than any other keeps."""
        onset = next((at for at, frame in enumerate(rest.frames) if frame.voiced), 0)
        later = rest.frames[max(0, onset - 2 * PAUSE_EDGE_FRAMES) :]
        whole = Recording(recognition, [*self.frames, *later], self.over)
        whole.began_at, whole.clarity = self.began_at, max(self.clarity, rest.clarity)
        return whole

    def _feed(self, frame: Frame) -> None:
        self.frames.append(frame)
        self._recognition.feed(frame.samples)
