"""One of an expert's example sentences, as a pattern."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self, get_origin

from tasktalk.expertise.turn import Expert
from tasktalk.protocol import Json
from tasktalk.services.text.stems import GLUE, stem, vocabulary, words_of
from tasktalk.sessions.state import ExpertCall

_ACTION = re.compile(r"(\w+): ")
_SLOT = re.compile(r"\[(\w+) ([^\]]+)\]")
_COURTESY = vocabulary("paraphrase.courtesy")


@dataclass(frozen=True)
class Example:
    """Written as `action: words [field words]`, where the action is optional."""

    expert: Expert[Any]
    fixed: Json
    slots: list[str]
    samples: list[str]
    """What the example has in each slot."""
    around: list[str]
    """The text before, between and after the slots."""

    @classmethod
    def parse(cls, expert: Expert[Any], line: str) -> Self:
        action = _ACTION.match(line)
        parts = _SLOT.split(line[action.end() :] if action else line)
        fixed = {"action": action[1]} if action else {}
        example = cls(expert, fixed, parts[1::3], parts[2::3], parts[::3])
        if unknown := {*example.fixed, *example.slots} - expert.request_model.model_fields.keys():
            raise ValueError(f"{expert.name} has no field {unknown.pop()}, as in {line!r}.")
        return example

    @cached_property
    def wording(self) -> list[str]:
        return words_in(" ".join(self.around))

    @cached_property
    def telling_keys(self) -> set[str]:
        return {key_of(word) for word in self.wording} - GLUE

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        """Over `_keyed` words, with a group for each slot."""
        first, *rest = self.around
        pieces = [words_in(first, ends=(0,)), *(words_in(piece, ends=()) for piece in rest)]
        pieces[-1] = words_in(" ".join(pieces[-1]), ends=(-1,))
        return re.compile(r"((?:\S+ )+?)".join(re.escape(_keyed(piece)) for piece in pieces))

    @cached_property
    def _without_its_last_slot(self) -> str | None:
        """As "set a timer" is to "set a timer for [length an hour]"."""
        if len(self.slots) != 1 or words_in(self.around[1]):
            return None
        return _keyed(_trimmed(words_in(self.around[0]), GLUE, ends=(-1,)))

    def values_in(self, words: list[str]) -> list[list[str]] | None:
        """Each slot's words, if the rest are the example's."""
        keys = _keyed(words)
        if len(self.telling_keys) > 1 and keys == self._without_its_last_slot:
            return []
        if not (self.telling_keys and (found := self.pattern.fullmatch(keys))):
            return None
        spans = (found.span(group + 1) for group in range(len(self.slots)))
        return [words[keys.count(" ", 0, start) : keys.count(" ", 0, end)] for start, end in spans]

    def call(self, values: list[list[str]], *, unsure: bool = False) -> ExpertCall | None:
        fields, args = self.expert.request_model.model_fields, dict(self.fixed)
        for slot, words in zip(self.slots, values, strict=False):
            if not (text := " ".join(words).strip(" .,!?؟۔")):
                continue
            is_list = get_origin(fields[slot].annotation) is list
            args[slot] = [*args.get(slot, []), text] if is_list else text
        try:
            self.expert.request_model.model_validate(args)
        except Exception:  # a plug-in's validator may raise anything
            return None
        return ExpertCall(expert=self.expert.name, args=args, unsure=unsure)


def words_in(text: str, ends: tuple[int, ...] = (0, -1)) -> list[str]:
    return _trimmed([word for word in text.split() if key_of(word)], _COURTESY, ends)


def _trimmed(words: list[str], idle: frozenset[str], ends: tuple[int, ...] = (0, -1)) -> list[str]:
    for end in ends:
        while words and set(words_of(words[end])) <= idle:
            del words[end]
    return words


def key_of(word: str) -> str:
    folded = "".join(words_of(word))
    return folded if folded in GLUE else stem(folded)


def _keyed(words: list[str]) -> str:
    return "".join(f"{key_of(word)} " for word in words)
