"""Whisper's encoder, run on the speech alone rather than on the 30 s that it was trained on.

The decoder knows to stop only by the silence that fills the rest of those 30 s, and without it
repeats itself. Silence encodes much the same after any sound, so it is encoded once, and borrowed.
"""

import math
from dataclasses import dataclass

import numpy as np

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples
from tasktalk.adapters.voice.engines.local import graphs
from tasktalk.adapters.voice.engines.local.mel import log_mel
from tasktalk.adapters.voice.engines.local.runtime import Job, Model
from tasktalk.adapters.voice.engines.local.weights import Array, Weights

FULL_WINDOW_SECS = 30
STATES_PER_SEC = 50
PEAK = 0.2
"""Every recording is brought to this level, as Whisper's features depend on loudness."""
SINK_NORM = 0.5
"""States this much smaller than most are attention sinks. Without them the decoder can loop."""

Sound = list[Array]
"""Each decoder layer's keys and values of the states, by head and time."""


@dataclass(frozen=True)
class Padding:
    """How much silence follows the speech."""

    encoded_secs: float
    borrowed_secs: int


class Encoder:
    def __init__(self, weights: Weights, threads: int) -> None:
        self.model = Model(graphs.encoder(weights), threads)
        self._positions = weights.floats("encoder/position_encodings/encodings")
        self._bands = weights["encoder/conv1/weight"].shape[1]
        hiss = np.random.default_rng(0).standard_normal(INPUT_HZ, np.float32)
        states, *silence = self._run(hiss, FULL_WINDOW_SECS, Job())
        norms = np.linalg.norm(states, axis=1)
        is_sink = norms < SINK_NORM * np.median(norms)
        self._places = np.flatnonzero(~is_sink)
        self._silence = [one.compress(~is_sink, axis=1) for one in silence]
        self._sinks = [one.compress(is_sink, axis=1) for one in silence]

    def encode(self, samples: Samples, padding: Padding, job: Job) -> Sound:
        secs = min(len(samples) / INPUT_HZ + padding.encoded_secs, FULL_WINDOW_SECS)
        states, *sound = self._run(samples, secs, job)
        edges = len(states), len(states) + padding.borrowed_secs * STATES_PER_SEC
        after = slice(*self._places.searchsorted(edges))
        return [
            np.concatenate([own, silence[:, after], sinks], axis=1)
            for own, silence, sinks in zip(sound, self._silence, self._sinks, strict=True)
        ]

    def _run(self, samples: Samples, window_secs: float, job: Job) -> list[Array]:
        levelled = samples * np.float32(PEAK / max(float(np.abs(samples).max()), 1e-4))
        states = math.ceil(window_secs * STATES_PER_SEC)
        features = log_mel(levelled, self._bands, 2 * states)[None]
        return self.model.run({"features": features, "positions": self._positions[:states]}, job)
