"""The log-mel spectrogram that Whisper reads."""

from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples

FFT_SAMPLES = 400
HOP_SAMPLES = 160
RANGE_DECADES = 8

# Slaney's scale is linear up to a knee and logarithmic above it.
KNEE_HZ = 1_000
KNEE_MEL = 15
LOG_HZ_PER_MEL = np.log(6.4) / 27


def log_mel(samples: Samples, bands: int, window_frames: int) -> Samples:
    """Bands by time, padded to the window. Only the sound is transformed, not the padding."""
    padded = np.pad(samples, (FFT_SAMPLES // 2, FFT_SAMPLES))
    frames = sliding_window_view(padded, FFT_SAMPLES)[::HOP_SAMPLES]
    power = np.abs(np.fft.rfft(frames * np.hanning(FFT_SAMPLES + 1)[:-1])) ** 2
    decades = np.log10((_filters(bands) @ power.T).clip(min=1e-10))
    floor = decades.max() - RANGE_DECADES
    window = np.full((bands, window_frames), floor, np.float32)
    window[:, : len(frames)] = decades.clip(min=floor)[:, : window.shape[1]]
    return np.asarray((window + 4) / 4, np.float32)


@cache
def _filters(bands: int) -> Samples:
    """Triangles of equal area, evenly spaced in mels."""
    top_mel = KNEE_MEL + np.log(INPUT_HZ / 2 / KNEE_HZ) / LOG_HZ_PER_MEL
    mels = np.linspace(0, top_mel, bands + 2)
    edges_hz = KNEE_HZ * np.where(
        mels < KNEE_MEL, mels / KNEE_MEL, np.exp((mels - KNEE_MEL) * LOG_HZ_PER_MEL)
    )
    bins_hz = np.fft.rfftfreq(FFT_SAMPLES, 1 / INPUT_HZ)
    triangles = [
        np.interp(bins_hz, edges, [0, 2 / (edges[2] - edges[0]), 0])
        for edges in sliding_window_view(edges_hz, 3)
    ]
    return np.array(triangles, np.float32)
