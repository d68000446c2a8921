"""Tells the reply's own sound, coming back through the microphone, from a person's voice."""

import math
from collections import deque
from statistics import median

import numpy as np
from numpy.typing import NDArray

from tasktalk.adapters.voice.audio import Samples, frame_levels_db, level_db

MIN_LIKENESS = 0.55
"""Correlation with the reply above which a sound is taken for its echo."""
RESIDUE_GAIN_DB = -40
"""What a device's own echo canceller may leave, too distorted to be matched."""
MARGIN_DB = 6
MATCHES_TO_LEARN = 5
MATCHES_KEPT = 30
WHITENING_LAG_SAMPLES = 4


class EchoGuard:
    """Matches by waveform, so a quiet "stop" is ignored only in a room that is known to echo."""

    def __init__(self) -> None:
        self._gains_db: deque[float] = deque(maxlen=MATCHES_KEPT)

    def explains(self, heard: Samples, frame: Samples, played: Samples) -> bool:
        """`heard` is the last quarter second of the microphone, which ends with `frame`."""
        if not len(played):
            return False
        likeness, gain_db = _best_match(heard, played)
        if likeness >= MIN_LIKENESS:
            self._gains_db.append(gain_db)
            return True
        learned = len(self._gains_db) >= MATCHES_TO_LEARN
        room_gain_db = median(self._gains_db) if learned else RESIDUE_GAIN_DB
        return level_db(frame) < float(frame_levels_db(played).max()) + room_gain_db + MARGIN_DB


def _best_match(heard: Samples, played: Samples) -> tuple[float, float]:
    """The normalised correlation at the best delay, and how much louder `heard` is there."""
    needle, haystack = _whitened(heard), _whitened(np.pad(played, len(heard)))
    size = 1 << len(haystack).bit_length()
    products = np.fft.irfft(np.fft.rfft(haystack, size) * np.fft.rfft(needle, size).conj())
    running = np.cumsum(np.square(haystack))
    energies = running[len(needle) :] - running[: -len(needle)] + 1e-6
    energy = float(np.square(needle).sum()) + 1e-6
    likeness = np.abs(products[1 : len(energies) + 1]) / np.sqrt(energies * energy)
    best = likeness.argmax()
    return float(likeness[best]), 10 * math.log10(energy / energies[best])


def _whitened(samples: Samples) -> NDArray[np.float64]:
    """Any two vowels of one pitch look alike unless the bass is cut. A lag of one favours hiss."""
    return (samples[WHITENING_LAG_SAMPLES:] - samples[:-WHITENING_LAG_SAMPLES]).astype(np.float64)
