"""Words that point at tasks and lists without naming them: "it", "the last two", "all of those"."""

import re
from dataclasses import dataclass
from typing import Literal

from tasktalk import languages
from tasktalk.services.text.stems import GLUE, PLACEHOLDERS, vocabulary, words_of

_ONE = vocabulary("references.one")
_MANY = vocabulary("references.many")
_BOTH = vocabulary("references.both")
_ALL = vocabulary("references.all")
_OTHER = vocabulary("references.other")
_LAST = vocabulary("references.last")
_IDLE = vocabulary("references.idle") | GLUE | PLACEHOLDERS
_ORDINALS = {word: n for n in range(1, 11) for word in vocabulary(f"references.ordinal_{n}")}
_NUMBERS = {word: n for n in range(2, 8) for word in vocabulary(f"references.number_{n}")}
_UP_TO = vocabulary("references.up_to")
_LIST_POINTERS = _ONE | vocabulary("references.list_pointers")
_ENGLISH = frozenset(languages.load("en", "words")["references.all"].split())
_KNOWN = _ONE | _MANY | _ALL | _OTHER | _LAST | _IDLE | _ORDINALS.keys() | _NUMBERS.keys()


@dataclass(frozen=True)
class Reference:
    kind: Literal["one", "many", "other", "places", "all", "words"]
    every: bool = False
    """It holds "all", so acting on it needs a yes."""
    places: tuple[int, ...] = ()
    """Indexes into what was shown; negative from the end."""
    words: str = ""
    counted: bool = False
    """It is "both", which leaves no doubt that more than one task is meant."""


def read_reference(phrase: str) -> Reference:
    words = words_of(phrase)
    said = set(words)
    every = bool(said & _ALL)
    if not words or not all(word in _KNOWN or re.fullmatch(r"\d\d?", word) for word in words):
        if words and words[0] in _ALL | _BOTH:
            return Reference("words", every=True, words=" ".join(words[1:]))
        if words and words[-1] in _ALL and words[-1] not in _ENGLISH:  # as Urdu has it
            return Reference("words", every=True, words=" ".join(words[:-1]))
        return Reference("words", words=phrase)
    if said & _OTHER:
        return Reference("other", every or "other" not in said or "ones" in said)
    if places := _places(words):
        return Reference("places", places=places)
    if said & _MANY:
        return Reference("many", every, counted=bool(said & _BOTH))
    return Reference("all", every=True) if every else Reference("one")


def points_at_a_list(phrase: str) -> bool:
    """Such as "my list" or "there"."""
    words = set(words_of(phrase))
    return bool(words) and words <= _LIST_POINTERS


def is_placeholder(title: str) -> bool:
    """Such as "this item" or "something", which is no title."""
    words = set(words_of(title))
    vague = GLUE | PLACEHOLDERS | _MANY | vocabulary("references.vague")
    return not title or (bool(words) and words <= vague and not title.isupper())


def _places(words: list[str]) -> tuple[int, ...]:
    ordinals = [_ORDINALS[word] for word in words if word in _ORDINALS]
    numbers = [int(word) if word.isdecimal() else _NUMBERS.get(word, 0) for word in words]
    numbers = [number for number in numbers if number] or [2] * bool({*_BOTH, "couple"} & {*words})
    if _LAST & set(words):
        if ordinals:  # "second to last", but "first and last"
            return (*(place - 1 for place in ordinals), -1) if "and" in words else (-ordinals[0],)
        return tuple(range(-(numbers or [1])[0], 0))
    if _UP_TO & set(words) and len(ends := ordinals or numbers) == 2:
        return tuple(range(ends[0] - 1, ends[1]))
    if ordinals == [1] and numbers:
        return tuple(range(numbers[0]))
    if set(words) & (_MANY | _ALL):  # "those two", "all three"
        numbers = []
    if "number" in words and not numbers and "one" in words:
        numbers = [1]
    return tuple(place - 1 for place in ordinals or numbers)
