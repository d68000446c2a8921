"""Counts word errors, blind to case, punctuation and whether a small number is spelt out."""

import re
from collections.abc import Iterable

from rapidfuzz.distance import Levenshtein

UNITS = "zero one two three four five six seven eight nine"
TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
DIGITS = {word: str(number) for number, word in enumerate(f"{UNITS} {TEENS}".split())}
DIGITS |= {word: f"{tens}0" for tens, word in enumerate(TENS.split(), start=2)}


def normalised(text: str) -> list[str]:
    words = re.findall(r"\w+(?:'\w+)?", text.lower().replace("%", " percent"))
    return [DIGITS.get(word, word) for word in words]


def error_percent(said_and_heard: Iterable[tuple[str, str]]) -> float:
    """Words swapped, dropped or added, out of a hundred that were said."""
    pairs = [(normalised(said), normalised(heard)) for said, heard in said_and_heard]
    errors = sum(Levenshtein.distance(said, heard) for said, heard in pairs)
    return 100 * errors / sum(len(said) for said, _ in pairs)
