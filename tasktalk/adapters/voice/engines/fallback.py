"""A cloud provider, with the local one standing by."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass

from tasktalk.adapters.voice.audio import Samples
from tasktalk.adapters.voice.engines.interfaces import (
    Phrase,
    Recogniser,
    Recognition,
    Synthesiser,
    Transcript,
)
from tasktalk.adapters.voice.output.sentences import sentences
from tasktalk.errors import Unavailable
from tasktalk.protocol import Cues, Language

log = logging.getLogger(__name__)

REST_SECS = 30


class Health:
    """A provider that has failed is left alone for a while, so that not every turn waits for it."""

    def __init__(self, name: str) -> None:
        self.name = name
        self._rests_until = 0.0

    @property
    def good(self) -> bool:
        return time.monotonic() >= self._rests_until

    def note(self, error: Exception) -> None:
        """Logs only the kind of error: its message may repeat the key or the person's words."""
        log.warning("%s failed (%s), and rests %d s", self.name, type(error).__name__, REST_SECS)
        self._rests_until = time.monotonic() + REST_SECS


@dataclass(frozen=True)
class FallbackRecogniser:
    cloud: Recogniser
    local: Recogniser
    health: Health
    timeout_secs: float

    def begin(self, cues: Cues) -> Recognition:
        return _ReplayableRecognition(self, cues) if self.health.good else self.local.begin(cues)


class _ReplayableRecognition:
    def __init__(self, providers: FallbackRecogniser, cues: Cues) -> None:
        self._providers = providers
        self._cues = cues
        self._frames: list[Samples] = []
        self._current = self._cloud = providers.cloud.begin(cues)

    def feed(self, samples: Samples) -> None:
        self._frames.append(samples)
        self._current.feed(samples)

    async def so_far(self) -> Transcript:
        if self._current is self._cloud:
            try:
                async with asyncio.timeout(self._providers.timeout_secs):
                    return await self._cloud.so_far()
            except Exception as error:
                self._fall_back(error)
        return await self._current.so_far()

    def close(self) -> None:
        self._cloud.close()
        self._current.close()

    def _fall_back(self, error: Exception) -> None:
        """The cloud's streams stay open until `close`, as another request may be waiting on one."""
        if self._current is self._cloud:
            self._providers.health.note(error)
            self._current = self._providers.local.begin(self._cues)
            for frame in self._frames:
                self._current.feed(frame)


@dataclass(frozen=True)
class FallbackVoice:
    cloud: Synthesiser
    local: Synthesiser | None
    """None where the local voice speaks another language."""
    health: Health

    def speaks(self, language: Language) -> bool:
        return self.cloud.speaks(language)

    async def stream(self, text: str) -> AsyncGenerator[Phrase, None]:
        """The local voice takes over from the start of the sentence that broke off."""
        said = 0
        if self.health.good:
            try:
                async with aclosing(self.cloud.stream(text)) as phrases:
                    async for phrase in phrases:
                        said = phrase.end_char
                        yield phrase
                return
            except Exception as error:
                self.health.note(error)
        if self.local is None:
            raise Unavailable(f"{self.health.name} has failed, and no local voice can stand in.")
        start = next((one.start() for one in sentences(text) if one.end() > said), len(text))
        async with aclosing(self.local.stream(text[start:])) as phrases:
            async for phrase in phrases:
                yield Phrase(phrase.samples, max(said, start + phrase.end_char))
