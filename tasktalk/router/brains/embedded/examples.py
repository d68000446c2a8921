"""Routes to experts that the tagger was never trained on, by their example sentences."""

import re
from dataclasses import dataclass
from itertools import groupby
from typing import Any, get_origin

from pydantic import ValidationError

from tasktalk.expertise.base import Expert
from tasktalk.expertise.registry import Experts
from tasktalk.protocol import Json
from tasktalk.services.meaning import Encoder, Vector
from tasktalk.services.words import GLUE, stem, vocabulary, words_of
from tasktalk.sessions.state import Call

MAX_WORDS = 40
MIN_SIMILARITY = 0.6
MIN_SHARED_WORDS = 0.6

_SLOT = re.compile(r"\[(\w+) ([^\]]+)\]")
_COURTESY = vocabulary("please hey hi ok okay so and also then can could would you thanks")


@dataclass(frozen=True)
class _Example:
    """Written as `action: words [field words]`, where the action is optional."""

    expert: Expert[Any]
    fixed: Json
    frame: tuple[str, ...]
    """Word stems, and "[field" for each slot."""
    sentence: str

    @classmethod
    def parse(cls, expert: Expert[Any], line: str) -> "_Example":
        action, marked = re.fullmatch(r"(?s)(?:(\w+): )?(.*)", line).groups()  # type: ignore[union-attr]
        frame: list[str] = []
        for place, part in enumerate(_SLOT.split(marked)):
            if place % 3 == 0:
                frame += map(_key, part.split())
            elif place % 3 == 1:
                frame.append(f"[{part}")
        fixed = {"action": action} if action else {}
        return cls(expert, fixed, tuple(filter(None, frame)), _SLOT.sub(r"\2", marked))

    @property
    def slots(self) -> list[str]:
        return [part[1:] for part in self.frame if part.startswith("[")]

    @property
    def telling_words(self) -> set[str]:
        return {part for part in self.frame if not part.startswith("[") and part not in GLUE}

    def call(self, values: list[list[str]]) -> Call | None:
        fields, args = self.expert.request_model.model_fields, dict(self.fixed)
        for slot, words in zip(self.slots, values, strict=False):
            text = " ".join(words).strip(" .,!?؟۔")
            is_list = slot in fields and get_origin(fields[slot].annotation) is list
            args[slot] = [*args.get(slot, []), text] if is_list else text
        try:
            self.expert.request_model.model_validate(args)
        except ValidationError:
            return None
        return Call(expert=self.expert.name, args=args)


class Examples:
    def __init__(self, experts: Experts, encoder: Encoder) -> None:
        self._examples = [
            _Example.parse(expert, line) for expert in experts.values() for line in expert.examples
        ]
        self._examples.sort(key=lambda example: -len(example.telling_words))
        self._encoder = encoder
        self._vectors: list[Vector] = []

    def worded_alike(self, text: str) -> Call | None:
        """The text is an example with other words in its slots."""
        words = self._words(text)
        for example in self._examples:
            values = _fill(example.frame, words) if example.telling_words else None
            if values is not None and (call := example.call(values)):
                return call
        return None

    def meant_alike(self, text: str) -> Call | None:
        """The text is a paraphrase. The words that no example has are taken for its arguments."""
        if not (words := self._words(text)):
            return None
        margins = self._margins(text, {_key(word) for word in words})
        margin, nearest = max(zip(margins, self._examples, strict=True), key=lambda pair: pair[0])
        if margin < 0:
            return None
        known = {
            part for one in self._examples if one.expert is nearest.expert for part in one.frame
        }
        runs = groupby(words, lambda word: _key(word) in known or set(words_of(word)) <= GLUE)
        values = [list(run) for is_known, run in runs if not is_known]
        return nearest.call(values[-len(nearest.slots) :])

    def _words(self, text: str) -> list[str]:
        words = [word for word in text.split() if _key(word)] if self._examples else []
        if len(words) > MAX_WORDS:
            return []
        for end in (0, -1):
            while words and set(words_of(words[end])) <= _COURTESY:
                del words[end]
        return words

    def _margins(self, text: str, keys: set[str]) -> list[float]:
        """How far past its threshold each example's likeness is, by meaning or by words."""
        by_words = [
            len(keys & one.telling_words) / max(len(one.telling_words), 2) - MIN_SHARED_WORDS
            for one in self._examples
        ]
        if not (encode := self._encoder.encode) or not text.isascii():
            return by_words
        self._vectors = self._vectors or [encode(one.sentence) for one in self._examples]
        said = encode(text)
        return [
            max(margin, float(said @ vector) - MIN_SIMILARITY)
            for margin, vector in zip(by_words, self._vectors, strict=True)
        ]


def _key(word: str) -> str:
    folded = "".join(words_of(word))
    return folded if folded in GLUE else stem(folded)


def _fill(frame: tuple[str, ...], words: list[str]) -> list[list[str]] | None:
    """Each slot's words, if the rest are the frame's."""
    pattern = "".join(
        r"((?:\S+ )+?)" if part.startswith("[") else re.escape(f"{part} ") for part in frame
    )
    if not (found := re.fullmatch(pattern, keys := "".join(f"{_key(word)} " for word in words))):
        return None
    spans = (found.span(group + 1) for group in range(len(found.groups())))
    return [words[keys[:start].count(" ") : keys[:end].count(" ")] for start, end in spans]
