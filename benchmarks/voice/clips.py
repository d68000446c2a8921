"""The recordings that both systems hear."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import soundfile

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, resample

STEP_SAMPLES = INPUT_HZ // 50
SPEECH_BELOW_PEAK = 0.05
MARGIN_SAMPLES = INPUT_HZ * 3 // 10


@dataclass(frozen=True)
class Clip:
    samples: Samples
    starts_secs: float
    """When the speech starts. Zero if the background is loud enough to hide that."""
    ends_secs: float
    words: str = ""
    tasks: tuple[dict[str, str], ...] = ()
    """What the speaker takes to be on their lists."""


def commands(folder: Path) -> list[Clip]:
    return [
        _load(folder / case["audio"], case["turns"][0]["say"], *case.get("given", []))
        for case in _rows(folder / "cases.jsonl")
        if case["tag"] == "command"
    ]


def interruptions(folder: Path) -> list[Clip]:
    cases = _rows(folder / "cases.jsonl")
    clips = [_load(folder / case["audio"]) for case in cases if case["tag"] == "stop"]
    return [clip for clip in clips if clip.starts_secs]


def recordings(folder: Path) -> list[Clip]:
    rows = _rows(folder / "transcripts.jsonl")
    return [_load(folder / row["file"], row["transcript"]) for row in rows]


def _rows(file: Path) -> list[dict[str, Any]]:
    return [json.loads(line) for line in file.read_text().splitlines()]


def _load(file: Path, words: str = "", *tasks: dict[str, str]) -> Clip:
    """Finds the speech by its loudness, and drops the long silences around it."""
    channels, rate_hz = soundfile.read(file, dtype="float32", always_2d=True)
    samples = resample(channels.mean(axis=1), rate_hz, INPUT_HZ)
    steps = np.pad(samples, (0, -len(samples) % STEP_SAMPLES)).reshape(-1, STEP_SAMPLES)
    levels = np.linalg.norm(steps, axis=1)
    spoken = np.flatnonzero(levels > SPEECH_BELOW_PEAK * levels.max())
    start, end = int(spoken[0]) * STEP_SAMPLES, int(spoken[-1] + 1) * STEP_SAMPLES
    cut = max(0, start - MARGIN_SAMPLES)
    kept = samples[cut : end + MARGIN_SAMPLES]
    return Clip(kept, (start - cut) / INPUT_HZ, (end - cut) / INPUT_HZ, words, tasks)
