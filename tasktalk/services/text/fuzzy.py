"""How well a person's words fit a title, by its words and then by their spelling."""

from collections.abc import Sequence
from enum import IntEnum
from itertools import pairwise

from rapidfuzz.distance import OSA

from tasktalk import languages
from tasktalk.services.text.stems import stems_of


class Fit(IntEnum):
    NONE = 0
    WEAK = 1
    """To be asked about, never acted on."""
    SPELLING = 2
    WORDS = 3


def _stems(entry: str) -> list[str]:
    return stems_of(languages.spellings(f"verbs.{entry}"))


_ALIKE = ("call", "buy", "send", "text", "book", "clean", "fix", "pay")
_VERBS = {verb: verb for verb in _stems("others")}
_VERBS |= {verb: group for group in _ALIKE for verb in _stems(group)}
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
    if all(any(is_typo(word, other) for other in title) for word in strangers):
        return Fit.SPELLING if _verbs_agree(said, title) else Fit.WEAK
    near = [word for word in subjects if word in known or any(_is_near(word, o) for o in title)]
    title_subjects = {word for word in title if word not in _VERBS}
    covers_title = bool(title_subjects) and title_subjects <= set(said)
    return Fit.WEAK if covers_title or 2 * len(near) >= max(len(subjects), 1) else Fit.NONE


def is_typo(word: str, other: str) -> bool:
    """One slip apart. In short words only a swap counts, as "beer" and "beef" are both meant."""
    if not (word + other).isalpha() or OSA.distance(word, other, score_cutoff=1) > 1:
        return False
    if sorted(word) == sorted(other):
        return len(word) >= 4
    return word[0] == other[0] and max(len(word), len(other)) >= (
        8 if len(word) == len(other) else 6
    )


def _is_near(word: str, other: str) -> bool:
    shorter, longer = sorted((word, other), key=len)
    if len(shorter) < 3 or not shorter.isalpha():
        return False
    slips = 2 if len(longer) >= 7 else 1 if len(longer) >= 4 else 0
    abbreviates = len(shorter) >= 4 and longer.startswith(shorter)
    return abbreviates or OSA.distance(word, other, score_cutoff=slips) <= slips


def _verbs_agree(said: Sequence[str], title: Sequence[str]) -> bool:
    """Having rung the plumber fits "call the plumber"; having paid him does not."""
    said_verbs = {_VERBS[word] for word in said if word in _VERBS}
    title_verbs = {_VERBS[word] for word in title if word in _VERBS}
    if len(said_verbs) > 1:  # one may be a noun, as in "pay phone bill"
        return said_verbs <= title_verbs
    return not said_verbs or not title_verbs or bool(said_verbs & title_verbs)
