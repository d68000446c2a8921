"""Sound as arrays: rates, frames, levels and PCM."""

import math

import numpy as np
import soxr
from numpy.typing import NDArray

Samples = NDArray[np.float32]

INPUT_HZ = 16_000
OUTPUT_HZ = 24_000
FRAME_SAMPLES = 512
FRAME_SECS = FRAME_SAMPLES / INPUT_HZ
SAMPLE_BYTES = 2


def silence(samples: int) -> Samples:
    return np.zeros(samples, np.float32)


def from_pcm(pcm: bytes) -> Samples:
    return np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32768)


def to_pcm(samples: Samples) -> bytes:
    return np.asarray(samples.clip(-1, 1) * 32767, "<i2").tobytes()


def resample(samples: Samples, from_hz: int, to_hz: int) -> Samples:
    return np.asarray(soxr.resample(samples, from_hz, to_hz), np.float32)


def level_db(samples: Samples) -> float:
    """Relative to full scale; digital silence is -100."""
    return 10 * math.log10(float(np.square(samples).mean()) + 1e-10)


def frame_levels_db(samples: Samples) -> Samples:
    frames = np.pad(samples, (0, -len(samples) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
    return np.asarray(10 * np.log10(np.square(frames).mean(axis=1) + 1e-10), np.float32)


class Framer:
    """Cuts a client's PCM, of any rate and in pieces of any length, into the detector's frames."""

    def __init__(self, rate_hz: int) -> None:
        self._odd_byte = b""
        self._leftover = silence(0)
        # Low quality would hold back less audio, but it muffles the consonants.
        self._resampler = (
            None if rate_hz == INPUT_HZ else soxr.ResampleStream(rate_hz, INPUT_HZ, 1, quality="MQ")
        )

    def frames(self, pcm: bytes) -> list[Samples]:
        pcm = self._odd_byte + pcm
        even = len(pcm) - len(pcm) % SAMPLE_BYTES
        samples, self._odd_byte = from_pcm(pcm[:even]), pcm[even:]
        if self._resampler:
            samples = self._resampler.resample_chunk(samples)
        samples = np.concatenate([self._leftover, samples])
        whole = len(samples) - len(samples) % FRAME_SAMPLES
        self._leftover = samples[whole:]
        return list(samples[:whole].reshape(-1, FRAME_SAMPLES))
