"""Finds the date that a phrase such as "that day" or "a week before the party" counts from."""

import re
from contextlib import suppress
from datetime import datetime, time, timedelta

from tasktalk import languages
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services import dates
from tasktalk.services.dates import Due, Period
from tasktalk.services.tasks import matching, search
from tasktalk.services.text.stems import GLUE, vocabulary, words_of

_COUNTED_FROM = [re.compile(one, re.I) for one in languages.phrases("timing.counted_from")]
_BEFORE, _AFTER = vocabulary("timing.before"), vocabulary("timing.after")
_THE_DAY = vocabulary("timing.the_day")
_AS = vocabulary("timing.as") | GLUE


def named_in(phrase: str) -> tuple[str, str] | None:
    """Parts "a week before the party at 5" into "a week before at 5" and "the party"."""
    found = next(filter(None, (pattern.fullmatch(phrase) for pattern in _COUNTED_FROM)), None)
    return found and (found["shift"] + (found["time"] or ""), found["task"] or "it")


def due_of(turn: ActingTurn, words: str, besides: Due | None = None) -> Due | None:
    """The date that the words are, or of the task that they name, or of what is talked about."""
    with suppress(dates.UnreadableDate):
        if words and not (dates.names_no_date(words) or dates.leans_on(words, turn.now)):
            return dates.resolve(words, turn.now).due
    if words and read_reference(words).kind == "words":
        match = matching.match(turn.scope, words, search.Filter())
        rows = [] if match.weak else match.rows
    else:
        rows = search.by_ids(turn.scope, turn.focus.task_ids if turn.added_ids else [])
        rows = rows or search.by_ids(turn.scope, turn.before.focus.task_ids)
        if turn.before.focus.day and not (words or turn.added_ids):
            dues = [search.due_of(turn.scope, row) for row in rows]
            is_its = len(dues) == 1 and dues[0] and dates.day_of(dues[0]) == turn.before.focus.day
            return dues[0] if is_its else turn.before.focus.day
    found = {due for row in rows if (due := search.due_of(turn.scope, row))}
    found = found - {besides} or found
    days = set(map(dates.day_of, found))
    return found.pop() if len(found) == 1 else days.pop() if len(days) == 1 else None


def as_a_date(phrase: str) -> str:
    """Without the word that only joins it to its task. "Before X" alone is on X's day."""
    said = set(words_of(phrase)) - _AS
    if said <= _BEFORE | _AFTER or said <= _THE_DAY:
        return "that day"
    return re.sub(r"(?i) (as|of)\b(?! the)", "", phrase)


def without_order(phrase: str) -> str:
    """Without "before" and "after", for when what they count from is unknown."""
    return " ".join(word for word in phrase.split() if word.casefold() not in _BEFORE | _AFTER)


def around(due: Due, phrase: str) -> Period | None:
    """The rest of a task's day, or its day so far, if the phrase is only "after" or "before"."""
    said = set(words_of(phrase)) - _AS
    if not isinstance(due, datetime) or not said:
        return None
    midnight = datetime.combine(due.date(), time.min, due.tzinfo)
    if said <= _AFTER:
        start, end = due + timedelta(minutes=1), midnight + timedelta(days=1)
    elif said <= _BEFORE:
        start, end = midnight, due
    else:
        return None
    return Period(start, end, timed=True, zone=due.tzinfo)
