"""Piper, saying the first words of a reply while the rest is being made."""

import asyncio
import json
import re
from collections.abc import AsyncGenerator, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cache, lru_cache
from pathlib import Path

import numpy as np
from piper import PiperConfig, PiperVoice, SynthesisConfig

from tasktalk.adapters.voice.audio import OUTPUT_HZ, Samples, resample, silence
from tasktalk.adapters.voice.engines.interfaces import Phrase
from tasktalk.adapters.voice.engines.local.runtime import (
    JOBS_AT_ONCE,
    THREADS_PER_JOB,
    give_back_memory,
    onnx_session,
)
from tasktalk.protocol import Language

OPENING_CHARS = 5
GROWTH = 4
"""A phrase may be this many times the text before it, and still be made while that plays."""
MAX_PHRASE_CHARS = 160
CACHED_OPENINGS = 128
REST_AFTER_SECS = 30
COMMON_OPENINGS = (
    *("Added", "Ticked", "Delete", "Deleted", "Moved", "Changed", "Updated", "Renamed", "Made a"),
    *("You have", "Your lists", "On To-do,", "On Shopping,", "Nothing", "I found", "I couldn't"),
    *("Okay,", "Sure,", "Sorry,", "Which", "Shall", "There's", "Took back"),
)
AUDIBLE = 0.02
LEAD_IN_SECS = 0.01
FADE_SECS = 0.04
PAUSE_SECS = {**dict.fromkeys(".!?۔؟", 0.3), **dict.fromkeys(",:;،", 0.12)}

WORD = re.compile(r"\S{1,40}")
STEADY = SynthesisConfig(normalize_audio=False)
"""Normalising each phrase by itself would make the loudness jump within a sentence."""


class Piper:
    def __init__(self, model: Path, config: Path, language: Language | None = None) -> None:
        self._voice = PiperVoice(
            onnx_session(model, THREADS_PER_JOB),
            PiperConfig.from_dict(json.loads(config.read_bytes())),
        )
        self._language = language or self._voice.config.espeak_voice.partition("-")[0]
        self._threads = ThreadPoolExecutor(JOBS_AT_ONCE, "piper")
        # Replies come from templates, so a few openings begin nearly all of them.
        self._say_opening = lru_cache(CACHED_OPENINGS)(self.say)
        self._rest_timer: asyncio.TimerHandle | None = None

    def warm_up(self) -> None:
        for opening in COMMON_OPENINGS if self.speaks("en") else ():
            self._say_opening(opening)

    def speaks(self, language: Language) -> bool:
        return self._language == language

    async def stream(self, text: str) -> AsyncGenerator[Phrase, None]:
        loop, start = asyncio.get_running_loop(), 0
        if self._rest_timer:
            self._rest_timer.cancel()
        self._rest_timer = loop.call_later(REST_AFTER_SECS, self._threads.submit, self.rest)
        for end in phrase_ends(text):
            say = self.say if start else self._say_opening
            samples = await loop.run_in_executor(self._threads, say, text[start:end].strip())
            pause_secs = PAUSE_SECS.get(text[end - 1], 0) if end < len(text) else 0
            yield Phrase(np.pad(samples, (0, round(pause_secs * OUTPUT_HZ))), end)
            start = end

    def rest(self) -> None:
        one_sound = {
            "input": np.zeros((1, 1), np.int64),
            "input_lengths": np.ones(1, np.int64),
            "scales": np.ones(3, np.float32),
        }
        speaker = {"sid": np.zeros(1, np.int64)} if self._voice.config.num_speakers > 1 else {}
        give_back_memory(self._voice.session, {**one_sound, **speaker})

    def say(self, phrase: str) -> Samples:
        """From its first sound to its last."""
        phrase = phrase.replace("[[", "")  # Piper reads [[ ]] as raw phonemes.
        if phrase[-1:] not in PAUSE_SECS:
            phrase += ","  # Keeps the voice from falling as it does at the end of a sentence.
        chunks = self._voice.synthesize(phrase, STEADY)
        samples = np.concatenate([silence(0), *(chunk.audio_float_array for chunk in chunks)])
        return _trimmed(resample(samples, self._voice.config.sample_rate, OUTPUT_HZ))


@cache
def shared_voice(model: Path, config: Path, language: Language | None = None) -> Piper:
    """One for calls in every language."""
    voice = Piper(model, config, language)
    voice.warm_up()
    return voice


def phrase_ends(text: str) -> Iterator[int]:
    """Where to cut: after a word or two, then at punctuation or when a phrase grows too long."""
    start = 0
    for word in WORD.finditer(text):
        enough = min(GROWTH * start, MAX_PHRASE_CHARS) or OPENING_CHARS
        if word[0][-1] in PAUSE_SECS or word.end() - start >= enough:
            yield (start := word.end())
    if text[start:].strip():
        yield len(text)


def _trimmed(samples: Samples) -> Samples:
    audible = np.flatnonzero(np.abs(samples) > AUDIBLE)
    if not len(audible):
        return silence(0)
    start = max(0, audible[0] - round(LEAD_IN_SECS * OUTPUT_HZ))
    return samples[start : audible[-1] + round(FADE_SECS * OUTPUT_HZ)]
