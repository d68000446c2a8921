"""Mends a reading whose clauses or spans were cut in places that can't be meant."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import groupby, pairwise

from tasktalk.expertise.references import read_reference
from tasktalk.router.brains.embedded.tagger import Clause, Span
from tasktalk.services.text.stems import ARTICLES, GLUE, vocabulary, words_of

MAX_ERRAND_WORDS = 10

_ERRANDS = vocabulary("tidying.errands")
"""TaskTalk can't do these, but the person may want to be reminded to."""
_RANGE_WORDS = vocabulary("tidying.range_words")
_LEADING_NUMBER = re.compile(r"(?i)(\d{3,})(?: |$)(?! *[ap]\.?m|h(?:ou)?rs|b?h?a?je|min|days)")
_PRONOUNS = vocabulary("tidying.pronouns")
_BARE = GLUE | vocabulary("tidying.due")
_QUOTED = re.compile(r'(?<!\S)["“]([^"“”]*[^"“”.,!? ])[.,!?]?["”]')
_DONE_AGAIN = re.compile(r"(?!.*\b(not|un\w+|\w+nt)\b).*\b(done|complete|paid|off) again\b.*")
_HOUR = re.compile(r"(?i)\d\d?([:.]\d\d)?( ?[ap]m)?")
_ONE_OF_A_KIND = ("list", "destination", "name")
_SUBJECTS = {"add": "title", "update": "target", "delete": "target", "complete": "target"}


def tidy(clauses: Iterable[Clause]) -> list[Clause]:
    whole: list[Clause] = []
    for clause in clauses:
        spans = tuple(_joined_spans(clause))
        clause = _with_numbers_in_titles(replace(clause, spans=spans))
        if whole and _finishes(whole[-1], clause):
            earlier = whole.pop()
            text, spans = f"{earlier.text} {clause.text}", earlier.spans + clause.spans
            clause = replace(earlier, text=text, spans=spans)
        elif whole and whole[-1].action == "no" and clause.action == "also":
            clause = replace(clause, action="correct")
        whole.append(clause)
    meant = (_as_meant(_with_quotes(_named_once(clause))) for clause in whole)
    return [part for one in meant for each in _by("list", one) for part in _by("when", each)]


def frame(clause: Clause) -> list[str]:
    """The words that are in no span."""
    text = clause.text
    for span in clause.spans:
        text = text.replace(span.text, " ")
    return words_of(text)


def _joined_spans(clause: Clause) -> Iterator[Span]:
    """Halves of a name or title, the ends of a range of days, and "all" with what it is all of."""
    spans = list(clause.spans)
    while spans:
        span = spans.pop(0)
        if not (spans and (text := _joined_text(clause.text, span, spans[0]))):
            yield span
            continue
        spans[0] = Span(span.kind, text, min(span.confidence, spans[0].confidence))


def _joined_text(text: str, first: Span, second: Span) -> str | None:
    if first.kind != second.kind:
        return None
    gap = text.partition(first.text)[2].partition(second.text)[0]
    between = words_of(gap)
    if first.kind in _ONE_OF_A_KIND and len(between) <= 1 and not {"and", "aur"} & {*between}:
        return None if "," in gap else f"{first.text}{gap}{second.text}"
    if first.kind in ("when", "due") and len(between) == 1 and between[0] in _RANGE_WORDS:
        return f"{first.text}{gap}{second.text}"
    is_a_verb_alone = " " not in first.text and f"to {first.text} {second.text}" in text
    if first.kind == "title" and is_a_verb_alone and second.text.split()[0] in ARTICLES:
        return f"{first.text} {second.text}"
    if first.kind == "target":
        kinds = {read_reference(span.text).kind: span.text for span in (first, second)}
        if kinds.keys() == {"all", "words"}:
            return f"{kinds['all']} {kinds['words']}"
    return None


def _with_numbers_in_titles(clause: Clause) -> Clause:
    """In "pay invoice 1130 tomorrow" the number is no time: nobody gives one without "at"."""
    spans = list(clause.spans)
    for place, (title, when) in enumerate(pairwise(clause.spans)):
        found = _LEADING_NUMBER.match(when.text) if when.kind in ("when", "due") else None
        if (
            found
            and title.kind in ("title", "target")
            and f"{title.text} {when.text}" in clause.text
        ):
            spans[place] = replace(title, text=f"{title.text} {found[1]}")
            spans[place + 1] = replace(when, text=when.text[found.end() :])
    return replace(clause, spans=tuple(span for span in spans if span.text))


def _finishes(earlier: Clause, later: Clause) -> bool:
    """In "add tea, put it on the camping list", the second clause only adds to the first."""
    subject = _SUBJECTS.get(later.action)
    if subject is None or later.action != earlier.action or later.texts(subject):
        return False
    kinds = {span.kind for span in earlier.spans}
    refers_back = later.texts("list") or not _PRONOUNS.isdisjoint(frame(later))
    return (
        bool(refers_back)
        and subject in kinds
        and not any(span.kind in kinds for span in later.spans)
    )


def _named_once(clause: Clause) -> Clause:
    """In "rang Al, tick it off", "it" is the task that was just named and no second one."""
    for name, pronoun in pairwise(span for span in clause.spans if span.kind == "target"):
        between = words_of(clause.text.partition(name.text)[2].partition(f" {pronoun.text}")[0])
        is_named = read_reference(name.text).kind == "words"
        if is_named and pronoun.text.lower() in _PRONOUNS and between[-1:] != ["and"]:
            return replace(clause, spans=tuple(one for one in clause.spans if one is not pronoun))
    return clause


def _with_quotes(clause: Clause) -> Clause:
    """What is added in quotation marks is one title, whatever its words look like."""
    if clause.action not in ("add", "also"):
        return clause
    spans = list(clause.spans)
    for quoted in _QUOTED.findall(clause.text):
        if not any(quoted in span.text and span.kind not in ("when", "due") for span in spans):
            spans = [span for span in spans if span.text not in quoted]
            spans.append(Span("title", quoted, 1.0))
            spans.sort(key=lambda span: clause.text.find(span.text))
    return replace(clause, spans=tuple(spans))


def _as_meant(clause: Clause) -> Clause:
    """A date or a note that is said all by itself is for what is being talked about."""
    kinds, around = {span.kind for span in clause.spans}, frame(clause)
    if clause.action == "add" and kinds == {"note"}:
        return replace(clause, action="update")
    if clause.action in ("add", "update", "correct") and kinds == {"when"} and {*around} <= _BARE:
        return replace(clause, action="correct", confidence=clause.spans[0].confidence)
    if clause.action == "reopen" and _DONE_AGAIN.fullmatch(" ".join(around)):
        return replace(clause, action="complete")
    is_a_change_of_mind = around[-1:] in (["actually"], ["instead"]) and {*around[:-1]} <= GLUE
    if clause.action == "add" and kinds == {"title", "when"} and is_a_change_of_mind:
        spans = (replace(s, kind="target") if s.kind == "title" else s for s in clause.spans)
        return replace(clause, action="update", spans=tuple(spans))
    if clause.action in ("update", "correct") and "rename" not in around:
        return replace(clause, spans=tuple(map(_hour_as_time, clause.spans)))
    if (
        clause.action == "off_topic"
        and 1 < len(around) <= MAX_ERRAND_WORDS
        and around[0] in _ERRANDS
    ):
        title = Span("title", clause.text.rstrip(".!"), clause.confidence)
        return replace(clause, action="offer", spans=(title,))
    return clause


def _hour_as_time(span: Span) -> Span:
    """Nobody who says "make it 5" wants a task called 5."""
    is_an_hour = span.kind in ("name", "title") and _HOUR.fullmatch(span.text)
    return replace(span, kind="when") if is_an_hour else span


def _by(kind: str, clause: Clause) -> list[Clause]:
    """One clause for each list or date that is named, with the items said beside it."""
    placed = [span for span in clause.spans if span.kind in ("title", kind)]
    runs = [tuple(run) for _, run in groupby(placed, lambda span: span.kind)]
    if clause.action != "add" or len(runs) < 4 or len(runs) % 2:
        return [clause]
    if kind == "when" and runs[0][0].kind == kind:  # "on Monday, ring Al at five and Jo"
        return [clause]
    rest = tuple(span for span in clause.spans if span not in placed)
    return [replace(clause, spans=runs[at] + runs[at + 1] + rest) for at in range(0, len(runs), 2)]
