"""What a call needs from a speech provider."""

from collections.abc import AsyncGenerator, Callable, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Protocol, Self

from tasktalk.adapters.voice.audio import Samples
from tasktalk.adapters.voice.input.transcripts import join_pieces
from tasktalk.protocol import Cues, Language

Detector = Callable[[Samples], float]
"""Gives the probability that the next frame of one microphone holds speech."""


@dataclass(frozen=True)
class FirstWord:
    """The probabilities, from the sound, that the first word was each of these."""

    yes: float
    no: float
    as_written: float


@dataclass(frozen=True)
class Transcript:
    text: str
    confidence: float
    """From 0 to 1."""
    wav: bytes | None = None
    """The sound itself, where a brain is to hear it."""
    first_word: FirstWord | None = None
    """Given, by a recogniser that can, while a yes or no is awaited."""
    word_chances: tuple[tuple[str, float], ...] = ()
    """Each word with its probability, from a recogniser that has those."""

    @classmethod
    def of_parts(cls, parts: Sequence[Self]) -> Self:
        chars = sum(len(part.text) for part in parts)
        return cls(
            reduce(join_pieces, (part.text for part in parts), ""),
            sum(part.confidence * len(part.text) for part in parts) / max(chars, 1),
            first_word=parts[0].first_word if parts else None,
            word_chances=tuple(pair for part in parts for pair in part.word_chances),
        )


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
    preferred_voices: Sequence[Synthesiser] = ()
    urdu_voice: Synthesiser | None = None
    is_local: bool = False
    """The recogniser costs nothing to ask, and stops at once if it is cancelled."""
    is_busy: Callable[[], bool] = lambda: False
    """Whether the recogniser has no time to spare for speech that may yet go on."""
    fetch_more: Callable[[], Callable[[], None]] | None = None
    """Downloads a model that speech can begin without, and returns its loader."""

    def voice_for(self, language: Language) -> Synthesiser | None:
        voices = (*self.preferred_voices, self.synthesiser, self.urdu_voice)
        return next((voice for voice in voices if voice and voice.speaks(language)), None)
