"""Mends the edges of a date by the grammar, which knows more forms than the model."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import product

from tasktalk import languages
from tasktalk.router.brains.embedded.clauses import Clause, Span
from tasktalk.router.brains.embedded.tidying import SURE_SPAN, frame
from tasktalk.services import dates
from tasktalk.services.text.stems import vocabulary, words_of

MAX_CHARS = 300
MAX_ADDED_WORDS = 4
_REMINDING = vocabulary("requests.reminding")
_MONTHS = vocabulary("dates_in_titles.months")
_MOSTLY_NO_DATE = vocabulary("tidying.mostly_no_date")
_BETWEEN_STATEMENTS = re.compile(rf"(?i)[,;]|\b{languages.any_of('tidying.consequence')}\b")
_SURELY_A_DATE = re.compile(r"(?i)at \d{1,4}|\d\d?/\d\d?(/\d\d(\d\d)?)?")


def mend_dates(clause: Clause, now: datetime) -> Clause:
    if clause.action not in ("add", "timer") or len(clause.text) > MAX_CHARS:
        return clause
    whens = [span for span in clause.spans if span.kind == "when"]
    if clause.action == "timer":
        return _widened(clause, whens[0], now) if len(whens) == 1 else clause
    if not whens:
        return _with_unmarked_date(clause, now)
    if stated := _date_counted_from(clause, whens[-1], now):
        return _counting_from(clause, stated, whens[:-1])
    if len(whens) == 1:
        return _widened(clause, whens[0], now)
    if _is_a_date(" ".join(clause.texts("when")), now):
        return clause
    longer = " ".join([whens[-1].text, *clause.text.rpartition(whens[-1].text)[2].split()[:1]])
    if _is_a_date(" ".join([*clause.texts("when")[:-1], longer]), now):
        spans = [replace(one, text=longer) if one is whens[-1] else one for one in clause.spans]
        return replace(clause, spans=tuple(spans))
    # In "it's on the 20th, so remind me on the 17th", the last date is the task's.
    is_for_the_reminder = not _REMINDING.isdisjoint(
        clause.text.partition(whens[-2].text)[2].split()
    )
    if not is_for_the_reminder or not _is_a_date(whens[-1].text, now):
        return clause
    spans = [replace(one, kind="note") if one in whens[:-1] else one for one in clause.spans]
    return replace(clause, spans=tuple(spans))


def _date_counted_from(clause: Clause, when: Span, now: datetime) -> str:
    """In "we fly on Friday, so check in the day before", the date that was stated first."""
    if clause.texts("anchor") or not dates.leans_on(when.text, now):
        return ""
    head = clause.text.rpartition(when.text)[0]
    for title in clause.texts("title"):
        head = head.replace(title, ",")
    for part in reversed(_BETWEEN_STATEMENTS.split(head)):
        found = dates.find_date(words := part.split(), (), now)
        stated = " ".join(words[at] for at in found.places) if found else ""
        if found and not found.schedule.repeat and _names_a_day(stated, now):
            return stated
    return ""


def _counting_from(clause: Clause, stated: str, earlier_whens: list[Span]) -> Clause:
    """What is named before the stated date is the event, if a task is named after it."""
    before, _, after = clause.text.partition(stated)
    titles = [one for one in clause.spans if one.kind == "title"]
    has_a_later_task = any(one.text in after for one in titles)
    events = [
        one for one in titles if has_a_later_task and one.text in before and one.text not in after
    ]
    its_own = [one for one in earlier_whens if one.text in stated or stated in one.text]
    kept = [
        replace(one, kind="note") if one in events else one
        for one in clause.spans
        if one not in its_own
    ]
    return replace(clause, spans=(*kept, Span("anchor", stated, SURE_SPAN)))


def _names_a_day(phrase: str, now: datetime) -> bool:
    """A time alone would fall on whichever day it is given."""
    due = dates.resolve(phrase, now, far_off := now.date() + timedelta(weeks=1000)).due
    return due is not None and dates.day_of(due) != far_off


def _widened(clause: Clause, when: Span, now: datetime) -> Clause:
    """Takes in the most words on either side with which it is still one date."""
    head, found, tail = clause.text.partition(when.text)
    before, after = head.split()[-MAX_ADDED_WORDS:], tail.rstrip(".!?").split()[:MAX_ADDED_WORDS]
    lefts = ["", *(" ".join(before[at:]) for at in range(len(before)))]
    rights = ["", *(" ".join(after[: at + 1]) for at in range(len(after)))]
    sides = [[one for one in side if not one or _may_be_of_a_date(one)] for side in (lefts, rights)]
    for left, right in sorted(product(*sides), key=lambda pair: -len("".join(pair))):
        wider = f"{left} {when.text} {right}".strip()
        is_a_number = left[:1].isdigit() and not _surely_belongs(left, when)
        if not found or wider == when.text or wider not in clause.text or is_a_number:
            continue
        if _is_a_date(wider, now) and (spans := _yielding(clause, when, left, right)):
            return replace(
                clause,
                spans=tuple(replace(one, text=wider) if one is when else one for one in spans),
            )
    return clause


def _surely_belongs(left: str, when: Span) -> bool:
    """As "at 5" does, and a day's number before a month that has none."""
    first, second, *_ = [*words_of(when.text), "", ""]
    lacks_its_day = first in _MONTHS and not re.fullmatch(r"\d\d?(st|nd|rd|th)?|the", second)
    return bool(_SURELY_A_DATE.fullmatch(left) or (lacks_its_day and re.fullmatch(r"\d\d?", left)))


def _yielding(clause: Clause, when: Span, left: str, right: str) -> list[Span] | None:
    """The spans without those words. None if the model is sure that one of them has a word."""
    start = clause.text.find(when.text) - len(left) - bool(left)
    end = clause.text.find(when.text) + len(when.text) + len(right) + bool(right)
    spans = []
    for span in clause.spans:
        at = clause.text.find(span.text)
        if span is when or at < 0 or at >= end or at + len(span.text) <= start:
            spans.append(span)
        elif span.confidence > SURE_SPAN and not (at < start and _surely_belongs(left, when)):
            return None
        elif rest := (clause.text[at:start] or clause.text[end : at + len(span.text)]).strip():
            spans.append(replace(span, text=rest))
    has_lost_its_title = clause.texts("title") and all(one.kind != "title" for one in spans)
    return None if has_lost_its_title else spans


def _with_unmarked_date(clause: Clause, now: datetime) -> Clause:
    """A reminder whose last words are in no span, and are a date."""
    if not clause.spans or clause.texts("lead") or _REMINDING.isdisjoint(frame(clause)):
        return clause
    words = clause.text.rpartition(clause.spans[-1].text)[2].strip(" .!?").split()
    tails = (" ".join(words[at:]) for at in range(max(0, len(words) - MAX_ADDED_WORDS), len(words)))
    tail = next((one for one in tails if _may_be_of_a_date(one) and _is_a_date(one, now)), "")
    is_its_own = tail and (tail == " ".join(words) or tail.split()[0].lower() in ("on", "in", "by"))
    return (
        replace(clause, spans=(*clause.spans, Span("when", tail, SURE_SPAN)))
        if is_its_own
        else clause
    )


def _may_be_of_a_date(words: str) -> bool:
    is_cut = re.search(r"[,;.!?]$|^[,;.!?]", words)
    return not is_cut and _MOSTLY_NO_DATE.isdisjoint(words_of(words)) and _has_a_date_word(words)


def _has_a_date_word(words: str) -> bool:
    return dates.is_a_spelling(words) or not dates.names_no_date(words)


def _is_a_date(phrase: str, now: datetime) -> bool:
    try:
        dates.resolve(phrase, now)
    except dates.UnreadableDate:
        return False
    return True
