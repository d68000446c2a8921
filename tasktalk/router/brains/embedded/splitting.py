"""Finds a second request that the tagger read as part of the first."""

import re
from collections.abc import Iterator

from tasktalk import languages
from tasktalk.expertise.references import read_reference
from tasktalk.router.brains.embedded.tagger import Clause, Tagger
from tasktalk.services.text.stems import GLUE, words_of

SURE_OF_BOTH = 0.9
MAX_CHARS = 200

JOINT = re.compile(rf"(?i)(?:[,;.،]| +{languages.any_of('requests.between_two')}) +(?=(\S+))")
_REQUESTS = ("add", "complete", "delete", "update", "reopen")


def split(tagger: Tagger, clause: Clause) -> Iterator[Clause]:
    """Otherwise "tick off X and delete Y" could finish both. Each half is read again alone."""
    if clause.action in (*_REQUESTS, "negated") and len(clause.text) <= MAX_CHARS:
        for joint in JOINT.finditer(clause.text):
            if _may_open_a_request(clause, joint[1]) and (halves := _halves(tagger, clause, joint)):
                yield halves[0]
                yield from split(tagger, halves[1])
                return
    yield clause


def _may_open_a_request(clause: Clause, word: str) -> bool:
    is_in_a_span = any(word.strip(",.") in span.text.split() for span in clause.spans)
    return not is_in_a_span and not set(words_of(word)) <= GLUE


def _halves(tagger: Tagger, clause: Clause, joint: re.Match[str]) -> tuple[Clause, Clause] | None:
    second, *more = tagger.read(clause.text[joint.end() :]).clauses
    if more or not _stands_alone(second):
        return None
    first, *more = tagger.read(clause.text[: joint.start()]).clauses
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
