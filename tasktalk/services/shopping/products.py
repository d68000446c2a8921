"""Finds a product's aisle in the languages' `products.toml`."""

from functools import cache, lru_cache
from typing import cast

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tasktalk import languages
from tasktalk.languages import Language
from tasktalk.services.tasks.models import Aisle
from tasktalk.services.text.stems import stems_of, vocabulary, words_of

MAX_WORDS = 12
"""Of a title, beyond which nothing is looked at."""
_LONGEST_NAME_WORDS = 4
_MIN_TYPO_CHARS = 6
_ASIDE = vocabulary("shopping.begins_an_aside")
_MARKERS: dict[Aisle, frozenset[str]] = {
    "pet": vocabulary("shopping.for_a_pet"),
    "frozen": vocabulary("shopping.frozen"),
    "pantry": vocabulary("shopping.preserved"),
}


@cache
def names(language: Language) -> dict[str, Aisle]:
    return {
        " ".join(name.split()): cast(Aisle, aisle)
        for aisle, listed in languages.load(language, "products").items()
        for name in listed.split(",")
        if name.strip()
    }


@cache
def _by_stems() -> dict[str, Aisle]:
    """English comes last, and so wins a spelling that two languages have."""
    every = (pair for one in reversed(languages.LANGUAGES) for pair in names(one).items())
    return {" ".join(stems_of(name)): aisle for name, aisle in every}


def is_named(thing: str) -> bool:
    """Whether the words are a product's name, and nothing more."""
    return " ".join(stems_of(thing)) in _by_stems()


def is_urdu_product(word: str) -> bool:
    return word in names("roman_ur") or word in names("ur")


@lru_cache(maxsize=4096)
def aisle_of(thing: str) -> Aisle | None:
    """Takes a title without its amount."""
    words = words_of(thing)[:MAX_WORDS]
    main = words[: next((at for at, word in enumerate(words) if at and word in _ASIDE), None)]
    stems = stems_of(" ".join(main))
    if whole := _by_stems().get(" ".join(stems)):
        return whole
    if marked := [aisle for aisle, marks in _MARKERS.items() if not marks.isdisjoint(main)]:
        return marked[0]
    return _last_named(stems) or _last_named(stems_of(" ".join(words))) or _misspelt(stems)


def _last_named(stems: list[str]) -> Aisle | None:
    """The last product wins, as "chicken soup" is soup; then the longest name for it."""
    for end in range(len(stems), 0, -1):
        for start in range(max(0, end - _LONGEST_NAME_WORDS), end):
            if aisle := _by_stems().get(" ".join(stems[start:end])):
                return aisle
    return None


def _misspelt(stems: list[str]) -> Aisle | None:
    if not stems or len(stems[-1]) < _MIN_TYPO_CHARS:
        return None
    best = process.extractOne(stems[-1], _by_stems().keys(), scorer=OSA.distance, score_cutoff=1)
    return _by_stems()[best[0]] if best else None
