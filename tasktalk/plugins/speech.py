"""Speech providers from other packages. The local ones stand by in case they fail."""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import AsyncGenerator, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import ClassVar, get_args

from tasktalk.adapters.voice.audio import OUTPUT_HZ, Samples, from_pcm, resample, to_pcm
from tasktalk.adapters.voice.engines.fallback import FallbackRecogniser, FallbackVoice, Health
from tasktalk.adapters.voice.engines.interfaces import Phrase, Speech, Transcript
from tasktalk.adapters.voice.engines.loader import Fetch
from tasktalk.adapters.voice.engines.providers import fetch_chosen
from tasktalk.adapters.voice.output.sentences import sentences
from tasktalk.protocol import Cues, Language
from tasktalk.settings import Settings

TIMEOUT_SECS = 10


class RecognitionStream(ABC):
    """One turn, for a recogniser that takes sound as it comes."""

    @abstractmethod
    def feed(self, pcm: bytes) -> None:
        """The next 16 kHz, 16-bit mono sound. It must not block."""

    @abstractmethod
    async def so_far(self) -> tuple[str, float]:
        """As `Recogniser.recognise`, of all that has been fed. It may be cancelled."""

    def close(self) -> None:  # noqa: B027 - not every stream holds something
        """The turn is over."""


class Recogniser(ABC):
    name: ClassVar[str]

    @abstractmethod
    async def recognise(self, pcm: bytes, hints: Sequence[str]) -> tuple[str, float]:
        """The words in 16 kHz, 16-bit mono sound, and a confidence from 0 to 1.

        Asked at each pause with the whole turn so far. `hints` are the user's lists and titles.
        """

    def stream(self, hints: Sequence[str]) -> RecognitionStream:
        """Begins a turn. By default the sound is kept, and `recognise` is given all of it."""
        return _WholeClips(self, hints)


@dataclass
class _WholeClips(RecognitionStream):
    provider: Recogniser
    hints: Sequence[str]
    pcm: bytearray = field(default_factory=bytearray)

    def feed(self, pcm: bytes) -> None:
        self.pcm += pcm

    async def so_far(self) -> tuple[str, float]:
        return await self.provider.recognise(bytes(self.pcm), self.hints)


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
        backed = FallbackRecogniser(_Streaming(recogniser), speech.recogniser, health, TIMEOUT_SECS)
        speech = replace(speech, recogniser=backed, is_local=False)
    if synthesiser:
        voice, local = _Voice(synthesiser), speech.synthesiser
        alike = any(voice.speaks(one) and local.speaks(one) for one in get_args(Language))
        health = Health(f"The synthesiser {synthesiser.name}")
        voices = [FallbackVoice(voice, local if alike else None, health)]
        speech = replace(speech, preferred_voices=voices)
    return speech


class _Recognition:
    """Holds back a plug-in's error until `so_far`, where the local recogniser takes over."""

    def __init__(self, provider: Recogniser, cues: Cues) -> None:
        self._begin = partial(provider.stream, cues.phrases)
        self._stream: RecognitionStream | None = None
        self._error: Exception | None = None

    def feed(self, samples: Samples) -> None:
        try:
            self._stream = self._stream or self._begin()
            self._stream.feed(to_pcm(samples))
        except Exception as error:
            self._error = error

    async def so_far(self) -> Transcript:
        if self._error:
            raise self._error
        text, confidence = await self._stream.so_far() if self._stream else ("", 0)
        return Transcript(text.strip(), float(confidence))

    def close(self) -> None:
        with suppress(Exception):
            if self._stream:
                self._stream.close()


@dataclass(frozen=True)
class _Streaming:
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
