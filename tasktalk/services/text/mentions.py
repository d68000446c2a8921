"""Finds the words that a message shares with names and titles, in any spelling or script."""

import re
from collections.abc import Iterable
from functools import lru_cache

from tasktalk.services.text import sounds
from tasktalk.services.text.stems import GLUE, PLACEHOLDERS, stem, words_of

_CLITIC = re.compile(r"['’](s|ll|d|ve)$")


class Mentions:
    def __init__(self, words: Iterable[str]) -> None:
        self._places: dict[str, list[int]] = {}
        for place, word in enumerate(words):
            for part in content_words(word):
                for key in _keys(part, is_latin=not part.isascii()):
                    self._places.setdefault(key, []).append(place)

    def of(self, name: str) -> list[list[int]]:
        """The places in the message of each of the name's telling words; none if it has none."""
        keys, every_key = _keys_of_name(name)
        if self._places.keys().isdisjoint(every_key):
            return []
        return [[at for key in word for at in self._places.get(key, ())] for word in keys]


@lru_cache(maxsize=16384)
def content_words(text: str) -> list[str]:
    words = (word for one in text.split() for word in words_of(_CLITIC.sub("", one)))
    return [word for word in words if word not in GLUE and word not in PLACEHOLDERS]


@lru_cache(maxsize=16384)
def _keys(word: str, *, is_latin: bool) -> tuple[str, ...]:
    """Index keys that match a word with itself, and with its sound in the other script."""
    consonants = sounds.consonants(word)
    across = [f"{is_latin}:{consonants}"] if len(consonants) > 1 else []
    return (sounds.spelling(stem(word)), *across)


@lru_cache(maxsize=8192)
def _keys_of_name(name: str) -> tuple[list[tuple[str, ...]], frozenset[str]]:
    keys = [_keys(word, is_latin=word.isascii()) for word in content_words(name)]
    return keys, frozenset(key for word in keys for key in word)
