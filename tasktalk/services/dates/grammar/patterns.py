"""Pieces that the rules are built from, and the cursor that applies them."""

import re
from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeVar

from tasktalk.services.dates.vocabulary import english
from tasktalk.services.dates.vocabulary.day_parts import DAY_PARTS

T = TypeVar("T")
Match = re.Match[str]
Rule = tuple[str, Callable[[Match], T]]
"""A pattern over whole words, and what a match means."""

WEEKDAY_NUMBERS = {name: number for number, name in enumerate(english.WEEKDAYS)}
MONTH_NUMBERS = {name: number for number, name in enumerate(english.MONTHS, start=1)}


def any_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(sorted(words, key=len, reverse=True))})"


def list_of(pattern: str) -> str:
    return f"{pattern}(?: (?:and )?{pattern})*"


WEEKDAY = any_of(WEEKDAY_NUMBERS)
MONTH = any_of(MONTH_NUMBERS)
DAY_PART = any_of(DAY_PARTS)
UNIT = "(?:seconds|minute|hour|day|workday|week|fortnight|month|quarter|year)"
ORDINAL = r"-?\d{1,2}th"
CLOCK_MARK = "(?:am|pm|midnight|oclock|struck)"
NOT_COUNTING = rf"(?! (?:{CLOCK_MARK}|{UNIT}|times|past) )"
"""Follows a number that is neither an hour nor an amount."""


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(f"(?:{pattern}) ")


class Cursor:
    """A place in a phrase, in which every word is followed by one space."""

    def __init__(self, words: str) -> None:
        self.text = f"{words} "
        self.position = 0

    @property
    def rest(self) -> str:
        return self.text[self.position :].strip()

    def take(self, pattern: str) -> Match | None:
        match = _compiled(pattern).match(self.text, self.position)
        if match:
            self.position = match.end()
        return match

    def read(self, rules: Iterable[Rule[T]]) -> T | None:
        """The meaning of the first rule that matches here."""
        for pattern, meaning in rules:
            if match := self.take(pattern):
                return meaning(match)
        return None
