"""Resolves the words for people of the household."""

import re
from collections.abc import Sequence

from tasktalk import languages
from tasktalk.expertise.references import read_reference
from tasktalk.services.text.fuzzy import is_respelt
from tasktalk.services.text.stems import GLUE, fold, vocabulary, words_of
from tasktalk.storage.tables import UserRow

_ONESELF = vocabulary("people.oneself")
_SHARE = vocabulary("people.share")
_ANOTHER = vocabulary("people.another")
_EVERYONE = vocabulary("people.everyone")
_BETWEEN_NAMES = re.compile(rf"[,،&]|\s{languages.any_of('common.and')}\s")


def is_oneself(words: str) -> bool:
    said = set(words_of(words)) - _SHARE
    return bool(said) and said <= _ONESELF


def is_a_pronoun(words: str) -> bool:
    said = set(words_of(words))
    return bool(said) and said <= _ANOTHER


def is_everyone(words: str) -> bool:
    said = set(words_of(words)) - GLUE
    return bool(said) and said <= _EVERYONE


def names_in(words: str, among: Sequence[UserRow]) -> list[str]:
    if any(fold(user.called) == fold(words) for user in among):
        return [words]
    return [name.strip() for name in _BETWEEN_NAMES.split(words) if name.strip()]


def meant(name: str, among: Sequence[UserRow]) -> list[UserRow]:
    """Nobody, if the name fits several."""
    if fitting := fitted(name, among):
        return fitting if len(fitting) == 1 else []
    if is_everyone(name):
        return list(among)
    places = read_reference(name).places
    return [among[place] for place in places if -len(among) <= place < len(among)]


def fitted(name: str, among: Sequence[UserRow]) -> list[UserRow]:
    """By the whole name, then by part of it, and then with a slip of spelling."""
    said = words_of(re.sub(r"['’]s\b", "", name))
    telling = [word for word in said if word not in GLUE | _SHARE] or said
    if not said:
        return []
    names = [(user, words_of(user.called)) for user in among]
    return (
        [user for user, words in names if said == words or name == user.id]
        or [user for user, words in names if set(telling) <= set(words)]
        or [user for user, words in names if all(_is_misspelt(one, words) for one in telling)]
    )


def _is_misspelt(word: str, words: list[str]) -> bool:
    return any(is_respelt(word, other) for other in words)
