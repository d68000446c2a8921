"""Follows how much of one reply the client has played."""

import time
from collections.abc import Callable

import numpy as np

from tasktalk.adapters.voice.audio import INPUT_HZ, OUTPUT_HZ, Samples, resample, silence
from tasktalk.adapters.voice.engines.interfaces import Phrase

ECHO_DELAY_SECS = 1.0
"""The longest way from our sending a sound to our hearing it again."""
ECHO_TAIL_SECS = 0.6
CLOCK_SLACK_SECS = 0.3


class Playback:
    """Takes the audio to play in real time, unless the client says otherwise."""

    def __init__(self, text: str, clock: Callable[[], float] = time.monotonic) -> None:
        self.text = text
        self._clock = clock
        self._mark_secs, self._mark_chars = [0.0], [0]
        self._known_secs, self._known_at = 0.0, clock()
        self._stopped_at: float | None = None
        self._sound = silence(0)
        self._forgotten_samples = 0

    @property
    def paused(self) -> bool:
        return self._stopped_at is not None

    @property
    def played_secs(self) -> float:
        elapsed_secs = 0 if self.paused else self._clock() - self._known_at
        return min(self._known_secs + elapsed_secs, self._mark_secs[-1])

    @property
    def buffered_secs(self) -> float:
        return self._mark_secs[-1] - self.played_secs

    @property
    def heard_chars(self) -> int:
        """Counts a word that was begun as heard."""
        chars = round(float(np.interp(self.played_secs, self._mark_secs, self._mark_chars)))
        return chars and chars + len(self.text[chars:].partition(" ")[0])

    def add(self, phrase: Phrase) -> None:
        self.report(self.played_secs)  # A client that ran dry plays on from here, not from later.
        self._mark_secs.append(self._mark_secs[-1] + len(phrase.samples) / OUTPUT_HZ)
        self._mark_chars.append(phrase.end_char)
        stale = self._index(self.played_secs - ECHO_DELAY_SECS)
        fresh = resample(phrase.samples, OUTPUT_HZ, INPUT_HZ)
        self._sound = np.concatenate([self._sound[stale:], fresh])
        self._forgotten_samples += stale

    def report(self, played_secs: float) -> None:
        self._known_secs, self._known_at = min(played_secs, self._mark_secs[-1]), self._clock()

    def pause(self) -> None:
        if not self.paused:
            self.report(self.played_secs)
            self._stopped_at = self._clock()

    def resume(self) -> None:
        self.report(self.played_secs)
        self._stopped_at = None

    def in_the_air(self) -> Samples:
        """The part of the reply that the microphone may be picking up now, at its rate."""
        ends_at = self._known_at + self._mark_secs[-1] - self._known_secs
        silent_from = ends_at if self._stopped_at is None else self._stopped_at
        if self._clock() - silent_from > ECHO_TAIL_SECS:
            return silence(0)
        secs = self.played_secs
        start, end = self._index(secs - ECHO_DELAY_SECS), self._index(secs + CLOCK_SLACK_SECS)
        return self._sound[start:end]

    def _index(self, secs: float) -> int:
        return max(0, round(secs * INPUT_HZ) - self._forgotten_samples)
