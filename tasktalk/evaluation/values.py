"""Whether a stored value is the one that a dialogue expects."""

import re
from datetime import datetime, tzinfo
from itertools import islice

from dateutil.rrule import rrulestr

from tasktalk.services.tasks.models import parse_due
from tasktalk.services.text.stems import ARTICLES, words_of

ANY = "*"
OCCURRENCES = 12

_DUE = re.compile(r"\d{4}-\d\d-\d\d(\*|T\d\d:\d\d)?")


def readable_due(text: str) -> str:
    if text != ANY and not (_DUE.fullmatch(text) and parse_due(text.removesuffix(ANY))):
        raise ValueError("must be like 2027-03-05, 2027-03-05T19:00, 2027-03-05* or *")
    return text


def readable_rule(rule: str) -> str:
    try:
        if rule != ANY:
            rrulestr(rule, ignoretz=True)
    except (ValueError, TypeError):
        raise ValueError("must be an RRULE value, such as FREQ=WEEKLY;BYDAY=MO") from None
    return rule


def same_text(expected: str, stored: str) -> bool:
    return _plain(expected) == _plain(stored)


def holds(text: str, phrase: str) -> bool:
    return _plain(phrase) in (_plain(text) if _telling_words(phrase) else text.casefold())


def local_due(due: str | None, zone: tzinfo) -> str | None:
    """As a dialogue writes it: a day, or a wall time to the minute."""
    return parse_due(due, zone).isoformat()[: len("2027-03-05T19:00")] if due else None


def same_due(expected: str, stored: str) -> bool:
    return stored.startswith(expected[:-1]) if expected.endswith(ANY) else stored == expected


def same_rule(expected: str, stored: str, start: datetime) -> bool:
    """Rules that are written differently are the same if they give the same occurrences."""
    return expected == ANY or _occurrences(expected, start) == _occurrences(stored, start)


def _occurrences(rule: str, start: datetime) -> list[datetime]:
    return list(islice(rrulestr(rule, dtstart=start, ignoretz=True), OCCURRENCES))


def _telling_words(text: str) -> list[str]:
    return [word for word in words_of(text) if word not in ARTICLES]


def _plain(text: str) -> str:
    return " ".join(_telling_words(text)) or text.casefold()
