"""Decides, frame by frame, whether a person is speaking into the microphone."""

from collections import deque
from dataclasses import dataclass

import numpy as np

from tasktalk.adapters.voice.audio import FRAME_SECS, Samples, level_db, silence
from tasktalk.adapters.voice.engines.interfaces import Detector
from tasktalk.adapters.voice.input.echo import EchoGuard

START_PROBABILITY = 0.5
KEEP_PROBABILITY = 0.3
"""Enough once speech has begun, and to begin it while a question is open."""
FLOOR_SECS = 2
ABOVE_FLOOR_DB = 3
ECHO_MATCH_SECS = 0.25
LOUD_ABOVE_FLOOR_DB = 10
LOUD_AT_LEAST_DB = -55
FADING_BELOW_PEAK_DB = 25


@dataclass(frozen=True)
class Frame:
    samples: Samples
    voiced: bool
    probability: float = 0
    is_fading: bool = False
    """It ends far more quietly than the speech before it, so the speech may be over."""
    is_loud: bool = False
    """Well above the room, and no echo. The detector misses the hiss that begins "stop"."""


class VoiceActivityDetector:
    def __init__(self, detect: Detector) -> None:
        self._detect = detect
        self._echo = EchoGuard()
        self._speechlike = False
        self._levels_db = deque([level_db(silence(1))], maxlen=round(FLOOR_SECS / FRAME_SECS))
        self._recent: deque[Samples] = deque(maxlen=round(ECHO_MATCH_SECS / FRAME_SECS))

    def hear(self, samples: Samples, played: Samples, question_open: bool) -> Frame:
        # The detector runs on the event loop: a frame costs it less than a hop to a thread would.
        probability = self._detect(samples)
        keen = self._speechlike or question_open
        self._speechlike = probability >= (KEEP_PROBABILITY if keen else START_PROBABILITY)
        self._levels_db.append(level := level_db(samples))
        self._recent.append(samples)
        floor_db = min(self._levels_db)
        # The floor shuts out steady noise, and marks the end of speech sooner than the detector.
        is_voiced = self._speechlike and level >= floor_db + ABOVE_FLOOR_DB
        is_loud = bool(len(played)) and level >= max(
            floor_db + LOUD_ABOVE_FLOOR_DB, LOUD_AT_LEAST_DB
        )
        if not (is_voiced or is_loud):
            return Frame(samples, voiced=False)
        if self._echo.explains(np.concatenate(self._recent), samples, played):
            # Muted, or the reply's words would open the transcript of a barge-in.
            return Frame(silence(len(samples)) if is_voiced else samples, voiced=False)
        ending_db = level_db(samples[len(samples) // 2 :])
        is_fading = ending_db < max(self._levels_db) - FADING_BELOW_PEAK_DB
        return Frame(samples, is_voiced, probability * is_voiced, is_fading, is_loud)
