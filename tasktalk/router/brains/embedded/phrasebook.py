"""Reads requests that the tagger has no label for, by the languages' `examples.toml`.

"Give the bins to Sam" is such a request only if Sam and the bins are the person's, which a brain
can't know. So these readings are given as candidates, and `interpreting` looks the names up.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import product
from typing import Any

from tasktalk import clock, languages
from tasktalk.expertise.lists import ListExpert
from tasktalk.expertise.task import TaskExpert
from tasktalk.expertise.turn import Expert
from tasktalk.router.brains.embedded.example import Example, key_of, words_in
from tasktalk.router.brains.embedded.keeping import keep_words
from tasktalk.router.brains.embedded.tagger import Tagger
from tasktalk.router.brains.embedded.tidying import tidy
from tasktalk.services import dates
from tasktalk.sessions.state import ExpertCall

MAX_WORDS = 30
MAX_PERIOD_WORDS = 3
_CHOICES = re.compile(r"\(([^)]*)\)")
_ENDS_A_SENTENCE = re.compile(r"[.?!;۔؟] +\S")


@cache
def _examples() -> list[Example]:
    experts: dict[str, Expert[Any]] = {"task": TaskExpert(), "list": ListExpert()}
    examples = (
        Example.parse(experts[expert], wording)
        for language in languages.LANGUAGES
        for expert, lines in languages.load(language, "examples").items()
        for line in lines.splitlines()
        for wording in _wordings(line)
    )
    return sorted(examples, key=lambda example: -len(example.wording) - len(example.slots))


def candidates(tagger: Tagger, text: str) -> Iterator[ExpertCall]:
    """For a message of one sentence. The closest wording comes first."""
    words = words_in(text)
    if len(words) > MAX_WORDS or _ENDS_A_SENTENCE.search(text):
        return
    keys = set(map(key_of, words))
    for example in (one for one in _examples() if one.telling_keys <= keys):
        values = example.values_in(words, whole=True)
        if values is not None and (call := example.call(values)):
            is_an_addition = call.args["action"] == "add"
            yield from _with_details(tagger, call) if is_an_addition else _with_period(call)


def _with_details(tagger: Tagger, call: ExpertCall) -> Iterator[ExpertCall]:
    """The tagger finds the titles, date and list among the words for what to add."""
    said = " ".join(call.args["titles"])
    request = f"remind me to {said}" if "person" in call.args else f"add {said}"
    clause, *more = map(keep_words, tidy(tagger.read(request).clauses))
    if not more and clause.action in ("add", "shop") and clause.texts("title"):
        details = {
            "when": " ".join(clause.texts("when")),
            "lead": " ".join(clause.texts("lead")),
            "notes": " ".join(clause.texts("note")),
            "list_name": " ".join(clause.texts("list")),
        }
        given = {name: words for name, words in details.items() if words}
        yield call.with_args(titles=clause.texts("title"), **given)


def _wordings(line: str) -> Iterator[str]:
    parts = [
        part.split("|") if place % 2 else [part] for place, part in enumerate(_CHOICES.split(line))
    ]
    return map("".join, product(*parts))


def _with_period(call: ExpertCall) -> Iterator[ExpertCall]:
    """In "skip the bins this week", the words for the task end, or in Urdu begin, with a period."""
    if call.args["action"] in ("skip", "history") and len(call.args.get("targets", [])) == 1:
        words = call.args["targets"][0].split()
        for size in range(min(len(words), MAX_PERIOD_WORDS), 0, -1):
            for period, rest in ((words[-size:], words[:-size]), (words[:size], words[size:])):
                if _is_a_period(" ".join(period)):
                    yield call.with_args(
                        targets=[" ".join(rest)] if rest else [], due=" ".join(period)
                    )
    yield call


def _is_a_period(words: str) -> bool:
    try:
        return bool(dates.period(words, clock.moment()).start)
    except dates.UnreadableDate:
        return False
