"""Makes clips in other voices, at other gains and in other noise than the voice was tuned on.

`python -m benchmarks.voice.rooms FOLDER` writes them with a cases.jsonl, for the acceptance checks.
"""

import itertools
import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from piper import PiperVoice, SynthesisConfig

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, resample
from tasktalk.adapters.voice.engines.local.files import voice_files

VOICES = ("en_US-john-medium", "en_GB-cori-high", "en_US-ljspeech-medium")
PITCHES = (1.0, 0.88, 1.1, 0.95)
PEAKS_DB = (-6, -18, -30)
NOISES = ("none", "fan", "hum", "traffic", "hiss")
NOISE_BELOW_SPEECH_DB = 15
LEAD_SECS = 1.5
CHANCE = np.random.default_rng(7)

COMMANDS: dict[str, dict[str, Any]] = {
    "Put onions on the shopping list.": {"added": [{"title": "onions"}]},
    "We're out of sugar.": {"added": [{"title": "sugar", "list": "Shopping"}]},
    "Remind me to water the garden on Friday.": {
        "added": [{"title": "water the garden", "due": "*"}]
    },
    "I bought the candles.": {"changed": [{"title": "candles", "done": True}]},
    "What's on the shopping list?": {"mentions": ["basil"]},
    "Add rice and lemons to the shopping list.": {
        "added": [{"title": "rice"}, {"title": "lemons"}]
    },
    "Move the passport to Monday.": {"changed": [{"title": "renew passport", "due": "*"}]},
    "Remind me to phone the bank.": {"added": [{"title": "phone the bank"}]},
    "Cross off the kettle.": {"changed": [{"title": "descale the kettle", "done": True}]},
    "Delete the candles.": {"awaiting": "confirmation"},
}
PAUSED = (
    ("Remind me to", 1.2, "feed the fish."),
    ("Call the plumber", 0.9, "tomorrow at noon."),
    ("Add carrots and", 1.0, "potatoes."),
    ("Put batteries on the", 0.8, "shopping list."),
    ("Remind me to pay the rent", 0.7, "on Friday."),
)
CHORES = """
    wash the car, pay the water bill, call the school, buy a birthday card, clean the oven,
    book a haircut, return the parcel, fix the gate, send the invoice, water the plants
"""
DAYS = ("Monday", "Tuesday", "Wednesday")


class Room:
    """Each clip gets the next voice, pitch, gain and noise."""

    def __init__(self) -> None:
        voices = [PiperVoice.load(*voice_files(name)) for name in VOICES]
        peaks_db = np.repeat(PEAKS_DB, 2)[1:]  # five of them, so that no voice keeps one gain
        cycles = map(itertools.cycle, (voices, PITCHES, peaks_db, [*NOISES, "none", "fan"]))
        self._settings = zip(*cycles, strict=True)

    def record(self, *script: str | float) -> Samples:
        """Words, and between them pauses in seconds."""
        voice, pitch, peak_db, noise = next(self._settings)
        parts = [
            _spoken(voice, part, pitch) if isinstance(part, str) else np.zeros(int(part * INPUT_HZ))
            for part in script
        ]
        speech = np.concatenate(parts)
        speech *= 10 ** (peak_db / 20) / np.abs(speech).max()
        level = np.sqrt(np.mean(speech[speech != 0] ** 2)) * 10 ** (-NOISE_BELOW_SPEECH_DB / 20)
        speech = np.pad(speech, (int(LEAD_SECS * INPUT_HZ), INPUT_HZ // 10))
        return np.asarray(speech + level * _noise(noise, len(speech)), np.float32)


def _spoken(voice: PiperVoice, text: str, pitch: float) -> Samples:
    unvarying = SynthesisConfig(noise_scale=0, noise_w_scale=0)
    samples = np.concatenate([c.audio_float_array for c in voice.synthesize(text, unvarying)])
    audible = np.flatnonzero(np.abs(samples) > 0.005)
    rate_hz = round(voice.config.sample_rate * pitch)
    return resample(samples[audible[0] : audible[-1]], rate_hz, INPUT_HZ)


def _noise(kind: str, size: int) -> Samples:
    """At a level of 1."""
    secs, hz = np.arange(size) / INPUT_HZ, np.fft.rfftfreq(size, 1 / INPUT_HZ).clip(min=40)
    slope = {"fan": 0.5, "traffic": 1}.get(kind, 0)
    sound = np.fft.irfft(np.fft.rfft(CHANCE.standard_normal(size)) / hz**slope, size)
    if kind == "traffic":
        sound *= 1.2 + np.sin(2 * secs)
    if kind == "hum":
        sound = sum(np.sin(2 * np.pi * 50 * order * secs) / order for order in range(1, 9))
    return np.asarray(sound / sound.std() * (kind != "none"), np.float32)


def cases(room: Room) -> Iterator[tuple[dict[str, Any], Samples]]:
    for words, effect in [*COMMANDS.items()] * 2:
        turn = {"say": words, **effect}
        yield {"tag": "command", "household": True, "turns": [turn]}, room.record(words)
    for word in ("Yes.", "No.", "Stop."):
        for _ in range(8):
            yield {"tag": word.lower().strip(".")}, room.record(word)
    for script in PAUSED * 2:
        yield {"tag": "whole", "words": script[-1].lower()}, room.record(*script)
    dump = [f"On {day} I need to {chore.strip()}." for day in DAYS for chore in CHORES.split(",")]
    script = [part for sentence in dump for part in (sentence, 0.9)]
    yield {"tag": "whole", "words": "umbrella"}, room.record(*script, "And buy an umbrella.")
    for kind in NOISES[1:]:
        yield {"tag": "quiet"}, 0.05 * _noise(kind, 8 * INPUT_HZ)


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir(parents=True, exist_ok=True)
    with (folder / "cases.jsonl").open("w") as index:
        for number, (case, samples) in enumerate(cases(Room())):
            name = f"{case['tag']}-{number}"
            soundfile.write(folder / f"{name}.flac", samples, INPUT_HZ)
            print(json.dumps({"id": name, "audio": f"{name}.flac", **case}), file=index)
