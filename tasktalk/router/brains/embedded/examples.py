"""Routes to experts that the tagger was never trained on, by their example sentences."""

import re
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from typing import Any, Self, get_origin

from pydantic import ValidationError

from tasktalk.expertise.base import Expert
from tasktalk.expertise.registry import Experts
from tasktalk.protocol import Json
from tasktalk.services.meaning import Encoder, Vector
from tasktalk.services.words import GLUE, stem, vocabulary, words_of
from tasktalk.sessions.state import Call

MAX_WORDS = 40
MIN_SIMILARITY = 0.7
MIN_SHARED_WORDS = 0.6

_ACTION = re.compile(r"(\w+): ")
_SLOT = re.compile(r"\[(\w+) [^\]]+\]")
_COURTESY = vocabulary("please hey hi ok okay so and also then can could would you thanks")
_ASKING = vocabulary("""
    what whats how hows why who whos where wheres when which is are does did should
    kya kaise kyun kaun kahan kab kitna kitne کیا کیسے کیوں کون کہاں کب کتنا کتنے
""")
_DENYING = vocabulary("dont not never didnt mat nahi nahin مت نہیں")


@dataclass(frozen=True)
class _Example:
    """Written as `action: words [field words]`, where the action is optional."""

    expert: Expert[Any]
    fixed: Json
    slots: list[str]
    around: list[str]
    """The text before, between and after the slots."""

    @classmethod
    def parse(cls, expert: Expert[Any], line: str) -> Self:
        action = _ACTION.match(line)
        parts = _SLOT.split(line[action.end() :] if action else line)
        example = cls(expert, {"action": action[1]} if action else {}, parts[1::2], parts[::2])
        if unknown := {*example.fixed, *example.slots} - expert.request_model.model_fields.keys():
            raise ValueError(f"{expert.name} has no field {unknown.pop()}, as in {line!r}.")
        return example

    @cached_property
    def wording(self) -> list[str]:
        return _words(" ".join(self.around))

    @cached_property
    def telling_keys(self) -> set[str]:
        return {_key(word) for word in self.wording} - GLUE

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Over `_keyed` words, with a group for each slot."""
        first, *rest = self.around
        pieces = [_words(first, ends=(0,)), *(_words(piece, ends=()) for piece in rest)]
        pieces[-1] = _words(" ".join(pieces[-1]), ends=(-1,))
        return re.compile(r"((?:\S+ )+?)".join(re.escape(_keyed(piece)) for piece in pieces))

    def values_in(self, words: list[str]) -> list[list[str]] | None:
        """Each slot's words, if the rest are the example's."""
        keys = _keyed(words)
        if not (self.telling_keys and (found := self.pattern.fullmatch(keys))):
            return None
        spans = (found.span(group + 1) for group in range(len(self.slots)))
        return [words[keys.count(" ", 0, start) : keys.count(" ", 0, end)] for start, end in spans]

    def call(self, values: list[list[str]], *, unsure: bool = False) -> Call | None:
        fields, args = self.expert.request_model.model_fields, dict(self.fixed)
        for slot, words in zip(self.slots, values, strict=False):
            text = " ".join(words).strip(" .,!?؟۔")
            is_list = get_origin(fields[slot].annotation) is list
            args[slot] = [*args.get(slot, []), text] if is_list else text
        try:
            self.expert.request_model.model_validate(args)
        except ValidationError:
            return None
        return Call(expert=self.expert.name, args=args, unsure=unsure)


class Examples:
    def __init__(self, experts: Experts, encoder: Encoder) -> None:
        self._examples = [
            _Example.parse(expert, line) for expert in experts.values() for line in expert.examples
        ]
        self._examples.sort(key=lambda example: -len(example.telling_keys))
        self._encoder = encoder
        self._vectors: dict[str, Vector] = {}

    def worded_alike(self, text: str) -> Call | None:
        """The text is an example with other words in its slots."""
        words = self._words_to_match(text)
        for example in self._examples:
            values = example.values_in(words)
            if values is not None and (call := example.call(values)):
                return call
        return None

    def meant_alike(self, text: str) -> Call | None:
        """The text is a paraphrase. Its arguments are a guess, so the call is unsure."""
        words = self._words_to_match(text)
        examples = [one for one in self._examples if words and _mood(one.wording) == _mood(words)]
        if not examples:
            return None
        margins = self._margins(text, examples)
        if max(margins) < 0:
            return None
        nearest = examples[margins.index(max(margins))]
        values = self._unknown_runs(words, nearest.expert)
        return nearest.call(values[-len(nearest.slots) :], unsure=True)

    def _words_to_match(self, text: str) -> list[str]:
        words = _words(text) if self._examples else []
        return words if len(words) <= MAX_WORDS else []

    def _margins(self, text: str, examples: list[_Example]) -> list[float]:
        """How far past its threshold each example's likeness is, by words or by meaning."""
        keys = {_key(word) for word in _words(text)}
        by_words = [
            len(keys & one.telling_keys) / max(len(one.telling_keys), 2) - MIN_SHARED_WORDS
            for one in examples
        ]
        encode = self._encoder.encode
        if not encode or not text.isascii():  # the encoder knows only English
            return by_words
        # With their slots filled, examples would draw in anything on the same subject.
        wordings = [" ".join(one.wording) for one in examples]
        self._vectors |= {one: encode(one) for one in wordings if one not in self._vectors}
        said = encode(text)
        by_meaning = [float(said @ self._vectors[one]) - MIN_SIMILARITY for one in wordings]
        return [max(pair) for pair in zip(by_words, by_meaning, strict=True)]

    def _unknown_runs(self, words: list[str], expert: Expert[Any]) -> list[list[str]]:
        """The stretches of words that none of the expert's examples has."""
        its_own = (one for one in self._examples if one.expert is expert)
        known = {_key(word) for example in its_own for word in example.wording}
        runs = groupby(words, lambda word: _key(word) in known)
        trimmed = (_trimmed(list(run), GLUE) for is_known, run in runs if not is_known)
        return [run for run in trimmed if run]


def _words(text: str, ends: tuple[int, ...] = (0, -1)) -> list[str]:
    return _trimmed([word for word in text.split() if _key(word)], _COURTESY, ends)


def _trimmed(words: list[str], idle: frozenset[str], ends: tuple[int, ...] = (0, -1)) -> list[str]:
    for end in ends:
        while words and set(words_of(words[end])) <= idle:
            del words[end]
    return words


def _key(word: str) -> str:
    folded = "".join(words_of(word))
    return folded if folded in GLUE else stem(folded)


def _keyed(words: list[str]) -> str:
    return "".join(f"{_key(word)} " for word in words)


def _mood(words: list[str]) -> tuple[bool, bool]:
    """Whether it asks and whether it denies: neither is a paraphrase of a plain command."""
    said = words_of(" ".join(words))
    return not _ASKING.isdisjoint(said[:1]), not _DENYING.isdisjoint(said)
