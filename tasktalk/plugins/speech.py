"""Speech providers from other packages. The local ones stand by in case they fail."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, get_args

import numpy as np

from tasktalk.adapters.voice.audio import OUTPUT_HZ, Samples, from_pcm, resample, silence, to_pcm
from tasktalk.adapters.voice.engines.fallback import FallbackRecogniser, FallbackVoice, Health
from tasktalk.adapters.voice.engines.interfaces import Phrase, Speech, Transcript
from tasktalk.adapters.voice.engines.loader import Fetch
from tasktalk.adapters.voice.engines.providers import fetch_chosen
from tasktalk.adapters.voice.output.sentences import sentences
from tasktalk.protocol import Cues, Language
from tasktalk.settings import Settings

TIMEOUT_SECS = 10


class Recogniser(ABC):
    name: ClassVar[str]

    @abstractmethod
    async def recognise(self, pcm: bytes, hints: Sequence[str]) -> tuple[str, float]:
        """The words in 16 kHz, 16-bit mono sound, and a confidence from 0 to 1.

        Asked at each pause with the whole turn so far. `hints` are the user's lists and titles.
        """


class Synthesiser(ABC):
    name: ClassVar[str]
    sample_rate: ClassVar[int] = OUTPUT_HZ
    languages: ClassVar[Sequence[Language]] = ("en",)

    @abstractmethod
    async def synthesise(self, sentence: str) -> bytes:
        """As 16-bit mono PCM, at `sample_rate`."""


def fetch_with(recogniser: Recogniser | None, synthesiser: Synthesiser | None) -> Fetch:
    def fetch(settings: Settings) -> Callable[[], Speech]:
        load = fetch_chosen(settings)
        return lambda: _with_plugins(load(), recogniser, synthesiser)

    return fetch


def _with_plugins(
    speech: Speech, recogniser: Recogniser | None, synthesiser: Synthesiser | None
) -> Speech:
    if recogniser:
        health = Health(f"The recogniser {recogniser.name}")
        backed = FallbackRecogniser(_Ear(recogniser), speech.recogniser, health, TIMEOUT_SECS)
        speech = replace(speech, recogniser=backed)
    if synthesiser:
        voice, local = _Voice(synthesiser), speech.synthesiser
        alike = any(voice.speaks(one) and local.speaks(one) for one in get_args(Language))
        health = Health(f"The synthesiser {synthesiser.name}")
        voices = [FallbackVoice(voice, local if alike else None, health)]
        speech = replace(speech, preferred_voices=voices)
    return speech


@dataclass
class _Recognition:
    provider: Recogniser
    cues: Cues
    frames: list[Samples] = field(default_factory=list)

    def feed(self, samples: Samples) -> None:
        self.frames.append(samples)

    async def so_far(self) -> Transcript:
        pcm = to_pcm(np.concatenate([silence(0), *self.frames]))
        text, confidence = await self.provider.recognise(pcm, self.cues.phrases)
        return Transcript(text.strip(), float(confidence))

    def close(self) -> None:
        self.frames.clear()


@dataclass(frozen=True)
class _Ear:
    provider: Recogniser

    def begin(self, cues: Cues) -> _Recognition:
        return _Recognition(self.provider, cues)


@dataclass(frozen=True)
class _Voice:
    provider: Synthesiser

    def speaks(self, language: Language) -> bool:
        return language in self.provider.languages

    async def stream(self, text: str) -> AsyncGenerator[Phrase, None]:
        for sentence in sentences(text):
            async with asyncio.timeout(TIMEOUT_SECS):
                pcm = await self.provider.synthesise(sentence[0])
            samples = resample(from_pcm(pcm), self.provider.sample_rate, OUTPUT_HZ)
            yield Phrase(samples, sentence.end())
