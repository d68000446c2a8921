"""Mends a reading whose clauses or spans were cut in places that can't be meant."""

import re
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise

from tasktalk import languages
from tasktalk.expertise.references import read_reference
from tasktalk.router.brains.embedded.clauses import Clause, Span
from tasktalk.services.text.fuzzy import is_a_deed, names_nothing
from tasktalk.services.text.stems import GLUE, vocabulary, words_of

MAX_ERRAND_WORDS = 10
SURE_SPAN = 0.8

_ERRANDS = vocabulary("tidying.errands")
"""TaskTalk can't do these, but the person may want to be reminded to."""
_LEADING_NUMBER = re.compile(r"(?i)(\d{3,})(?: |$)(?! *[ap]\.?m|h(?:ou)?rs|b?h?a?je|min|days)")
_PRONOUNS = vocabulary("tidying.pronouns")
_BARE = GLUE | vocabulary("tidying.due")
_QUOTED = re.compile(r'(?<!\S)["“]([^"“”]*[^"“”.,!? ])[.,!?]?["”]')
_DONE_AGAIN = re.compile(r"(?!.*\b(not|un\w+|\w+nt)\b).*\b(done|complete|paid|off) again\b.*")
_GIVING_UP = re.compile(rf"\b{languages.any_of('answers.giving_up')}$")
_NOT_DONE = re.compile(r"\b(isnt|arent|wasnt|werent|not) (actually |really )?(done|finished)\b")
_HOUR = re.compile(r"(?i)\d\d?([:.]\d\d)?( ?[ap]m)?")


def tidy(clauses: Iterable[Clause]) -> list[Clause]:
    whole: list[Clause] = []
    for clause in map(_with_numbers_in_titles, clauses):
        if whole and _runs_on(whole[-1], clause):
            earlier = whole.pop()
            text, spans = f"{earlier.text} {clause.text}", earlier.spans + clause.spans
            clause = replace(earlier, text=text, spans=spans)
        elif whole and whole[-1].action == "no" and clause.action == "also":
            clause = replace(clause, action="correct")
        whole.append(clause)
    return [_as_meant(_with_quotes(_named_once(_without_strays(clause)))) for clause in whole]


def frame(clause: Clause) -> list[str]:
    """The words that are in no span."""
    text = clause.text
    for span in clause.spans:
        text = text.replace(span.text, " ")
    return words_of(text)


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


def _runs_on(earlier: Clause, later: Clause) -> bool:
    """With no mark, word or date of its own between them, two new tasks are one."""
    if not (earlier.action == later.action == "add" and earlier.spans and later.spans):
        return False
    if {span.kind for span in earlier.spans} == {"when"}:
        return True
    last, first = earlier.spans[-1], later.spans[0]
    touch = earlier.text.endswith(last.text) and later.text.startswith(first.text)
    are_both_dated = earlier.texts("when") and later.texts("when")
    return touch and last.kind == first.kind == "title" and not are_both_dated


def _without_strays(clause: Clause) -> Clause:
    """Words of an aside that were marked, but doubtfully or to no purpose."""
    spans = [
        replace(one, kind="label") if one.kind == "list" and f"@{one.text}" in clause.text else one
        for one in clause.spans
    ]
    if len(clause.texts("target")) > 1:
        spans = [
            one
            for one in spans
            if one.kind != "target" or one.text.lower() in _PRONOUNS or not names_nothing(one.text)
        ] or spans
    if clause.texts("amount") and [one.lower() for one in clause.texts("target")][:-1] == ["it"]:
        spans = [one for one in spans if one.text.lower() != "it"]  # "make it 6 lemons"
    if clause.action == "add" and len(clause.texts("title")) > 1:  # the "get" of "get Sam to…"
        verbs = [a for a, b in pairwise(spans) if b.kind == "person" and is_a_deed(a.text.lower())]
        spans = [one for one in spans if one not in verbs]
    return replace(clause, spans=tuple(spans))


def _named_once(clause: Clause) -> Clause:
    """In "rang Al, tick it off", "it" is the task that was just named and no second one."""
    for name, pronoun in pairwise(span for span in clause.spans if span.kind == "target"):
        between = words_of(clause.text.partition(name.text)[2].partition(f" {pronoun.text}")[0])
        is_named = read_reference(name.text).kind in ("words", "places")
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
    if clause.action == "add" and not kinds and _GIVING_UP.search(" ".join(around)):
        return replace(clause, action="stop", confidence=1.0)
    if clause.action == "add" and kinds == {"note"}:
        return replace(clause, action="update")
    if clause.action in ("add", "update", "correct") and kinds == {"when"} and {*around} <= _BARE:
        return replace(clause, action="correct", confidence=clause.spans[0].confidence)
    thing, _, detail = clause.text.partition(", ")
    is_a_detail = [span.kind for span in clause.spans] == ["title", "title", "dropped"]
    if clause.action == "correct" and is_a_detail and thing == clause.spans[0].text:
        target = replace(clause.spans[0], kind="target")  # as in "onions, red not white"
        return replace(clause, action="update", spans=(target, Span("note", detail, 1.0)))
    if clause.action == "complete" and _NOT_DONE.search(" ".join(around)):
        return replace(clause, action="reopen")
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
