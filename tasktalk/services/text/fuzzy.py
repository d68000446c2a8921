"""How well a person's words fit a title, by its words and then by their spelling."""

from collections.abc import Sequence
from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from rapidfuzz.distance import OSA

from tasktalk import languages
from tasktalk.services.text import sounds
from tasktalk.services.text.stems import GLUE, stem, stems_of, words_of


class Fit(IntEnum):
    NONE = 0
    WEAK = 1
    """To be asked about, never acted on."""
    SPELLING = 2
    WORDS = 3


def _stems(entry: str) -> list[str]:
    return stems_of(languages.spellings(f"verbs.{entry}"))


_ALIKE = ("call", "buy", "send", "text", "book", "clean", "fix", "pay", "return")
_VERBS = {verb: verb for verb in _stems("others")}
_VERBS |= {verb: group for group in _ALIKE for verb in _stems(group)}
_SAME_WORDS = [frozenset(stems_of(group)) for group in languages.phrases("common.same_words")]
_EMPTY_WORDS = frozenset(_stems("empty"))


def fit(said: Sequence[str], title: Sequence[str]) -> Fit:
    """Compares two sequences of stems."""
    said = [word for word in said if word not in _EMPTY_WORDS or word in title] or said
    known = {*title, *map("".join, pairwise(title))}
    known.update(word for pair in pairwise(said) if "".join(pair) in title for word in pair)
    subjects = [word for word in said if word not in _VERBS] or said
    strangers = [word for word in subjects if word not in known]
    if not strangers:
        return Fit.WORDS if _verbs_agree(said, title) else Fit.WEAK
    if all(any(_stands_for(word, other) for other in title) for word in strangers):
        is_sure = _verbs_agree(said, title) and not _is_one_sound(said, title, known)
        return Fit.SPELLING if is_sure else Fit.WEAK
    is_derived = all(any(_begins(word, other) for other in title) for word in strangers)
    if is_derived and len(strangers) < len(subjects) and _verbs_agree(said, title):
        return Fit.SPELLING  # "the insurance renewal" for "renew insurance"
    near = [word for word in subjects if word in known or any(_is_near(word, o) for o in title)]
    title_subjects = {word for word in title if word not in _VERBS}
    covers_title = bool(title_subjects) and title_subjects <= set(said)
    if covers_title and len(title_subjects) > len(strangers) and _verbs_agree(said, title):
        return Fit.SPELLING
    return Fit.WEAK if covers_title or 2 * len(near) >= max(len(subjects), 1) else Fit.NONE


def is_a_deed(word: str) -> bool:
    """Whether it is a verb that titles often begin with, in any tense."""
    return stem(word) in _VERBS


def names_nothing(words: str) -> bool:
    """Such as "done" or "the job"."""
    return _EMPTY_WORDS.issuperset(stems_of(words)) or GLUE.issuperset(words_of(words))


def is_same_deed(word: str, other: str) -> bool:
    """Takes stems, such as those of "rang" and "call"."""
    return _VERBS.get(word, word) == _VERBS.get(other, other)


def is_typo(word: str, other: str) -> bool:
    """One slip apart. In short words only a swap counts, as "beer" and "beef" are both meant."""
    if not (word + other).isalpha() or OSA.distance(word, other, score_cutoff=1) > 1:
        return False
    if sorted(word) == sorted(other):
        return len(word) >= 4
    return word[0] == other[0] and max(len(word), len(other)) >= (
        8 if len(word) == len(other) else 6
    )


def is_respelt(word: str, other: str) -> bool:
    """A slip, another Roman spelling, or the same word in the other script."""
    is_spelt_alike = len(word) > 2 and sounds.spelling(word) == sounds.spelling(other)
    return is_spelt_alike or is_typo(word, other) or sounds.is_transliteration(word, other)


@lru_cache(maxsize=4096)
def other_forms(word: str) -> frozenset[str]:
    """Such as "dr" for "doctor", and "5" for "five"."""
    return frozenset(other for group in _SAME_WORDS if word in group for other in group)


def _is_one_sound(said: Sequence[str], title: Sequence[str], known: set[str]) -> bool:
    """Whether just one word of a long title fits, and only as it sounds in the other script."""
    fitting = [word for word in said if word in known or any(_stands_for(word, o) for o in title)]
    is_lone = len(fitting) == 1 and len(title) > 3
    return is_lone and any(sounds.is_transliteration(fitting[0], other) for other in title)


def _stands_for(word: str, other: str) -> bool:
    return other in other_forms(word) or is_respelt(word, other)


def _is_near(word: str, other: str) -> bool:
    if _stands_for(word, other):
        return True
    shorter, longer = sorted((word, other), key=len)
    if len(shorter) < 3 or not shorter.isalpha():
        return False
    slips = 2 if len(longer) >= 7 else 1 if len(longer) >= 4 else 0
    return _begins(word, other) or OSA.distance(word, other, score_cutoff=slips) <= slips


def _begins(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    return len(shorter) >= 4 and shorter.isalpha() and longer.startswith(shorter)


def _verbs_agree(said: Sequence[str], title: Sequence[str]) -> bool:
    """Having rung the plumber fits "call the plumber"; having paid him does not."""
    said_verbs = {_VERBS[word] for word in said if word in _VERBS}
    title_verbs = {_VERBS[word] for word in title if word in _VERBS}
    if len(said_verbs) > 1:  # one may be a noun, as in "pay phone bill"
        return said_verbs <= title_verbs
    return not said_verbs or not title_verbs or bool(said_verbs & title_verbs)
