"""What a call needs from a speech provider."""

from collections.abc import AsyncGenerator, Callable
from dataclasses import dataclass
from typing import Protocol

from tasktalk.adapters.voice.audio import Samples
from tasktalk.protocol import Cues, Language

Detector = Callable[[Samples], float]
"""Gives the probability that the next frame of one microphone holds speech."""


@dataclass(frozen=True)
class Transcript:
    text: str
    confidence: float
    """From 0 to 1."""


class Recognition(Protocol):
    """One turn being recognised while it is spoken."""

    def feed(self, samples: Samples) -> None:
        """Takes the next frame, at `INPUT_HZ`. Never blocks."""

    async def so_far(self) -> Transcript:
        """Everything fed until now. Asked at each pause, and cancelled if the speech goes on."""

    def close(self) -> None: ...


class Recogniser(Protocol):
    def begin(self, cues: Cues) -> Recognition: ...


@dataclass(frozen=True)
class Phrase:
    samples: Samples
    """At `OUTPUT_HZ`."""
    end_char: int
    """How much of the text has been said once these samples have played."""


class Synthesiser(Protocol):
    def speaks(self, language: Language) -> bool: ...

    def stream(self, text: str) -> AsyncGenerator[Phrase, None]:
        """Says the text, first words first. The generator is closed on a barge-in."""


@dataclass(frozen=True)
class Speech:
    """The loaded models, shared by every call."""

    new_detector: Callable[[], Detector]
    recogniser: Recogniser
    synthesiser: Synthesiser
