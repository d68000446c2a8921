"""Reads an off-topic message again, as if it ended in the name of a task or a list.

"Delete the map" is ours only if there is such a task, which a brain can't know. So these readings
are given as alternatives, and `interpreting` looks the name up.
"""

from collections.abc import Iterator

from tasktalk.router.brains.embedded.calls import calls_for
from tasktalk.router.brains.embedded.tagger import Tagger
from tasktalk.router.brains.embedded.tidying import tidy
from tasktalk.sessions.state import ExpertCall

MAX_WORDS = 10
SURE_WITH_A_HINT = 0.8

_HINTS = {"list": "list", "task": "target"}
_ACTIONS = ("add", "read", "count", "complete", "update", "delete")
_NEED_NO_QUESTION = ("add", "read", "count")


def hinted_calls(tagger: Tagger, text: str) -> Iterator[ExpertCall]:
    if len(text.split()) > MAX_WORDS or not text.isascii():
        return
    for hint, kind in _HINTS.items():
        clause, *more = tidy(tagger.read(f"{text.rstrip(' .?!')} {hint}").clauses)
        is_sure = not more and clause.action in _ACTIONS and clause.confidence >= SURE_WITH_A_HINT
        took_the_hint_in = any(span.text.endswith(hint) for span in clause.spans)
        if is_sure and clause.texts(kind) and not took_the_hint_in:
            [call] = calls_for([clause])
            call.unsure |= clause.action not in _NEED_NO_QUESTION
            yield call
