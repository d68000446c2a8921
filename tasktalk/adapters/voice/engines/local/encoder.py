"""Whisper's encoder, run on the speech alone rather than on the 30 s that it was trained on.

The decoder knows to stop only by the silence that fills the rest of those 30 s, and without it
repeats itself. Silence encodes much the same after any sound, so it is encoded once, and borrowed.
"""

import math
from dataclasses import dataclass

import ctranslate2
import numpy as np

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples
from tasktalk.adapters.voice.engines.local.mel import log_mel

FULL_WINDOW_SECS = 30
STATES_PER_SEC = 50
PEAK = 0.5
SINK_NORM = 0.5
"""States this much smaller than most only soak up attention, and stand for no silence."""


@dataclass(frozen=True)
class Padding:
    """How much silence follows the speech."""

    encoded_secs: int
    borrowed_secs: int


class Encoder:
    def __init__(self, model: ctranslate2.models.Whisper) -> None:
        self._model = model
        hiss = np.random.default_rng(0).standard_normal(INPUT_HZ, np.float32)
        self._silence = self._states(hiss, FULL_WINDOW_SECS)
        norms = np.linalg.norm(self._silence, axis=1)
        self._useful = norms >= SINK_NORM * np.median(norms)

    def encode(self, samples: Samples, padding: Padding) -> ctranslate2.StorageView:
        secs = math.ceil(len(samples) / INPUT_HZ) + padding.encoded_secs
        states = self._states(samples, min(secs, FULL_WINDOW_SECS))
        after = slice(len(states), len(states) + padding.borrowed_secs * STATES_PER_SEC)
        padded = np.concatenate([states, self._silence[after][self._useful[after]]])
        return ctranslate2.StorageView.from_array(padded[None])

    def _states(self, samples: Samples, window_secs: int) -> Samples:
        levelled = samples * np.float32(PEAK / max(float(np.abs(samples).max()), 1e-4))
        features = log_mel(levelled, self._model.n_mels, window_secs)[None]
        encoded = self._model.encode(ctranslate2.StorageView.from_array(features))
        return np.asarray(np.array(encoded)[0], np.float32)
