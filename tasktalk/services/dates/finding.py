"""Finds the date among the words of a new task's title, where no model has marked it."""

import re
from collections.abc import Container, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from tasktalk.services.dates.grammar.words import is_of_the_calendar
from tasktalk.services.dates.loose import is_a_length
from tasktalk.services.dates.schedule import number, resolve
from tasktalk.services.dates.values import Schedule, UnreadableDate
from tasktalk.services.text.stems import vocabulary, words_of

MAX_TITLE_WORDS = 40
MAX_DATE_WORDS = 12

_BEFORE = vocabulary("dates_in_titles.before")
_AFTER = vocabulary("dates_in_titles.after")
_SURE = vocabulary("dates_in_titles.sure")
_MONTHS = vocabulary("dates_in_titles.months")
_NAMES = _MONTHS | vocabulary("dates_in_titles.names")
_COUNTED = _MONTHS | vocabulary("dates_in_titles.counted")
_ALSO_THINGS = vocabulary("dates_in_titles.also_things")
_OF_A_THING = vocabulary("dates_in_titles.of_a_thing")
_FROM_DONE_EDGES = vocabulary("dates_in_titles.from_done_edges")
_MOSTLY_NO_DATE = vocabulary("tidying.mostly_no_date")
_A_CLOCK = re.compile(r"(?i)\b\d\d?([:.]\d\d)? ?[ap]\.?m\b|\b\d\d?:\d\d\b|\b\d{4}-\d\d-\d\d\b")
_A_FIGURE = re.compile(r"(?i)\b(at|by) \d\d?(\.\d\d)?$|\b(the|on|by) \d\d?\w\w$|\d/\d\d?(/\d+)?$")


@dataclass(frozen=True)
class FoundDate:
    places: range
    """Of its words."""
    schedule: Schedule


def find_date(words: Sequence[str], taken: Container[int], now: datetime) -> FoundDate | None:
    """The longest run of free words that is plainly a date, and of those the last."""
    if len(words) > MAX_TITLE_WORDS:
        return None
    free = [at for at in range(len(words)) if at not in taken]
    telling = {at for at in free if is_of_the_calendar(words[at])}
    runs = (
        range(start, start + size)
        for size in range(min(MAX_DATE_WORDS, len(free) - 1), 0, -1)
        for start in reversed(free)
    )
    for run in runs:
        if not set(run) <= set(free) or telling.isdisjoint(run):
            continue
        phrase = " ".join(words[at] for at in run).rstrip(",.!?")
        # A short title may begin with a day that is part of its name: "Sunday roast".
        is_outermost = run[-1] == free[-1] or (run[0] == free[0] and len(free) - len(run) > 2)
        is_apart = _stands_apart(words, run, telling) and not _takes_a_thing(
            phrase, run[-1] == free[-1]
        )
        if is_apart and _is_plainly_a_date(phrase, is_outermost):
            with suppress(UnreadableDate):
                if (schedule := resolve(phrase, now)).due:
                    return FoundDate(run, schedule)
    return None


def _stands_apart(words: Sequence[str], run: range, telling: Container[int]) -> bool:
    """Unlike "tomorrow for" in "cake tomorrow for Sam", and "Friday" in "notes from Friday"."""
    first, last = words[run[0]].casefold(), words[run[-1]].casefold().rstrip(",.!?")
    around = [*words[max(run.start - 1, 0) : run.start], *words[run.stop : run.stop + 1]]
    return (
        (run[0] in telling or first in _BEFORE)
        and (run[-1] in telling or last in _AFTER or {first, last} <= _FROM_DONE_EDGES)
        and not last.endswith(("'s", "’s"))
        and _OF_A_THING.isdisjoint(word.casefold() for word in [first, *around])
    )


def _takes_a_thing(phrase: str, is_last: bool) -> bool:
    """The grammar would read an hour in "600 by the 1st", "kal 2 shirts" and "dinner Tuesday"."""
    said = phrase.casefold().replace(",", "").removeprefix("for ").split()
    (first, second), (before_last, last) = [*said, ""][:2], ["", *said][-2:]
    return (
        first in _ALSO_THINGS
        or (not is_last and bool(re.fullmatch(r"\d/\d", first)))  # a fraction
        or (last in _ALSO_THINGS and before_last in ("the", *_NAMES, *_SURE))
        or (_is_a_number(first) and second not in _COUNTED | _AFTER)
        or (_is_a_number(last) and not is_last and before_last not in _COUNTED | _BEFORE)
    )


def _is_a_number(word: str) -> bool:
    return bool(re.fullmatch(r"\d+[a-z]?", word)) or (word.isalpha() and number(word) is not None)


def _is_plainly_a_date(phrase: str, is_outermost: bool) -> bool:
    said = set(words_of(phrase))
    first, *rest = phrase.casefold().split()
    if said <= _MOSTLY_NO_DATE | _MONTHS | {"for"} or is_a_length(phrase):
        return False
    if said & _SURE or _A_CLOCK.search(phrase) or (rest and rest[-1] in _AFTER):
        return True
    is_introduced = bool(rest) and first in _BEFORE - {"the", "for"} and rest[-1].isalpha()
    return is_outermost and bool(
        is_introduced or "at" in rest or said & _NAMES or _A_FIGURE.search(phrase)
    )
