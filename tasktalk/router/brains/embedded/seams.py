"""Finds a second request that the tagger read as part of the first."""

import re
from collections.abc import Iterator
from dataclasses import replace

from tasktalk import languages
from tasktalk.expertise.references import read_reference
from tasktalk.router.brains.embedded.tagger import Clause, Tagger
from tasktalk.services.words import GLUE, words_of

SURE_OF_BOTH = 0.9
MAX_CHARS = 200

SEAM = re.compile(rf"(?i)(?:[,;.،]| +{languages.any_of('requests.between_two')}) +(?=(\S+))")
_REQUESTS = ("add", "complete", "delete", "update", "reopen")


def split_at_seams(tagger: Tagger, clause: Clause) -> Iterator[Clause]:
    """Otherwise "tick off X and delete Y" could finish both. Each half is read again alone."""
    if clause.action in (*_REQUESTS, "negated") and len(clause.text) <= MAX_CHARS:
        for seam in SEAM.finditer(clause.text):
            if _may_open_a_request(clause, seam[1]) and (halves := _halves(tagger, clause, seam)):
                yield halves[0]
                yield from split_at_seams(tagger, halves[1])
                return
    yield _with_details(tagger, clause) if clause.action == "yes" else clause


def _with_details(tagger: Tagger, yes: Clause) -> Clause:
    """The date in "yes, but on Monday" amends what is agreed to."""
    rest = yes.text.partition(" ")[2]
    if yes.spans or not rest or len(rest) > MAX_CHARS:
        return yes
    spans = (span for one in tagger.read(rest, "detail").clauses for span in one.spans)
    sure = (span for span in spans if span.confidence >= SURE_OF_BOTH)
    dated = (span for span in sure if span.kind == "when" and words_of(span.text)[-1:] != ["now"])
    return replace(yes, spans=tuple(dated))


def _may_open_a_request(clause: Clause, word: str) -> bool:
    is_in_a_span = any(word.strip(",.") in span.text.split() for span in clause.spans)
    return not is_in_a_span and not set(words_of(word)) <= GLUE


def _halves(tagger: Tagger, clause: Clause, seam: re.Match[str]) -> tuple[Clause, Clause] | None:
    second, *more = tagger.read(clause.text[seam.end() :]).clauses
    if more or not _stands_alone(second):
        return None
    first, *more = tagger.read(clause.text[: seam.start()]).clauses
    if second.action == clause.action:  # a delete is asked about, so it needn't be as sure
        is_apart = first.action == "delete" != clause.action and _stands_alone(first, least=0.5)
    else:
        is_apart = first.action == clause.action and (
            first.action == "negated" or _stands_alone(first)
        )
    return (first, second) if is_apart and not more else None


def _stands_alone(clause: Clause, least: float = SURE_OF_BOTH) -> bool:
    subjects = clause.texts("title") + clause.texts("target")
    is_named = any(read_reference(subject).kind == "words" for subject in subjects)
    return clause.action in _REQUESTS and clause.confidence >= least and is_named
