"""What the model reads in a message: its clauses, each with an action and spans."""

from dataclasses import dataclass

from tasktalk.router.brains.embedded.labels import (
    Language,
)


@dataclass(frozen=True)
class Span:
    """Some of the person's exact words. `kind` is one of the long names in `SPAN_KINDS`."""

    kind: str
    text: str
    confidence: float


@dataclass(frozen=True)
class Clause:
    """One request. `confidence` is the action's."""

    action: str
    confidence: float
    text: str
    spans: tuple[Span, ...]
    leaves_words_out: bool = False
    """Words that matter are in no span."""

    def texts(self, kind: str) -> list[str]:
        return [span.text for span in self.spans if span.kind == kind]


@dataclass(frozen=True)
class Reading:
    """A message as the model understood it. It always has at least one clause."""

    clauses: tuple[Clause, ...]
    language: Language
    language_confidence: float
