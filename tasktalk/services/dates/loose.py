"""Date phrases that can't be read alone: they lean on another date, or hold other words too."""

import re
from contextlib import suppress
from datetime import datetime
from typing import Literal

from tasktalk.services.dates.grammar.parts import Role, Sense
from tasktalk.services.dates.grammar.phrase import read
from tasktalk.services.dates.grammar.words import is_of_the_calendar
from tasktalk.services.dates.values import UnreadableDate, within_calendar
from tasktalk.services.text.stems import GLUE, words_of

MAX_WORDS = 14
_DENIAL = re.compile(r"(?i)\b(not|no|never|nahi\w*|نہیں|or|ya|یا|unless|if)\b|n't\b")
_COUNTED_WEEKDAY = re.compile(r"(?i)\bthe \w+day (after|before)\b")


def leans_on(phrase: str, now: datetime) -> Literal["day", "shift", "time"] | None:
    """What it takes from another date, as in "that day", "the day before" and "same time"."""
    with suppress(UnreadableDate), within_calendar():
        said = read(phrase, now)
        words = said.day(*Role)
        is_a_shift = words.said == {"offset"} and words.offset and words.offset.sense is Sense.SHIFT
        if "same-time" in said.flags or (is_a_shift and words.offset and words.offset.seconds):
            return "time"
        return "day" if words.is_current else "shift" if is_a_shift else None
    return None


def without_aside(phrase: str, now: datetime) -> tuple[str, str] | None:
    """Parts "Sunday after church" into its date and the rest, if the rest can't change the date."""
    words = phrase.split()
    if len(words) > MAX_WORDS or _DENIAL.search(phrase) or _COUNTED_WEEKDAY.search(phrase):
        return None
    telling = [is_of_the_calendar(word) for word in words]
    runs = [(start, end) for end in range(len(words) + 1) for start in range(end)]
    for start, end in sorted(runs, key=lambda run: run[1] - run[0]):
        if any(telling[start:end]) or GLUE.issuperset(words_of(" ".join(words[start:end]))):
            continue
        date = " ".join(words[:start] + words[end:])
        if _names_a_date(date, now):
            return date, " ".join(words[start:end]).strip(",")
    return None


def keeping_the_day(taken_back: str, phrase: str) -> str:
    """In "Monday at 8, no, 8:30", only the time is taken back."""
    with suppress(UnreadableDate), within_calendar():
        words = taken_back.split()
        if read(taken_back).names_a_time and not read(phrase).days and read(phrase).clocks:
            for size in range(len(words) - 1, 0, -1):
                with suppress(UnreadableDate):
                    if (day := read(" ".join(words[:size]))).days and not day.clocks:
                        return " ".join([*words[:size], phrase])
    return phrase


def is_a_length(phrase: str) -> bool:
    """As "three days" is, which says neither earlier nor later."""
    with suppress(UnreadableDate), within_calendar():
        offset = read(phrase).day(*Role).offset
        return bool(offset and offset.sense is Sense.BARE)
    return False


def names_a_repeat(phrase: str) -> bool:
    with suppress(UnreadableDate), within_calendar():
        return read(phrase).cadence is not None
    return False


def names_no_date(phrase: str) -> bool:
    """As "when I get home" does."""
    return not any(map(is_of_the_calendar, phrase.split()))


def _names_a_date(phrase: str, now: datetime) -> bool:
    """An amount of time alone is none, as the rest may be what it counts from."""
    with suppress(UnreadableDate), within_calendar():
        said = read(phrase, now)
        words = said.day(*Role)
        is_relative = any(role in (Role.AFTER, Role.BEFORE) for role, _ in said.days + said.clocks)
        is_counted = words.offset and words.offset.sense is not Sense.FROM_NOW
        return not (is_relative or is_counted)
    return False
