"""Reads "I haven't paid the gas bill", of a task that has been ticked, as a wish to reopen it."""

from datetime import timedelta

from tasktalk.expertise.requests import TaskRequest
from tasktalk.router.interpreting.situation import Situation
from tasktalk.services.tasks import history, search
from tasktalk.services.text.stems import stems_of, vocabulary, words_of
from tasktalk.sessions.state import ExpertCall

LATELY = timedelta(days=7)
MAX_TICKS = 100
_NOT_DONE = vocabulary("history.not_done")
_BARE_DENIAL = _NOT_DONE | vocabulary("history.around_a_denial")


def retracted_tick(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """The person is asked first, since no word of theirs asks for a change."""
    denials = [("chat", "negated"), *([] if now.question else [("confirmation", "no")])]
    is_a_denial = all((call.expert, call.args.get("action")) in denials for call in calls)
    if not is_a_denial or _NOT_DONE.isdisjoint(words_of(now.message)):
        return calls
    if not (ids := _ticked_ids(now)):
        return calls
    return [TaskRequest(action="reopen").call(unsure=True, chosen={"": ids})]


def _ticked_ids(now: Situation) -> list[int]:
    """Those lately ticked that the message names best, or else those just ticked."""
    last, said = TaskRequest.of(now.focus.last_call), set(stems_of(now.message))
    just_ticked = now.focus.task_ids if last and last.action == "complete" else []
    ticks = history.page(now.scope, history.Filter(now.scope.now - LATELY), size=MAX_TICKS)
    rows = search.by_ids(now.scope, dict.fromkeys(tick.task_id for tick in ticks.entries))
    named_share = {
        row.id: len(said & stems) / len(stems)
        for row in rows
        if (row.done or row.id in just_ticked) and (stems := set(stems_of(row.title)))
    }
    if (best := max(named_share.values(), default=0)) > 1 / 2:
        return [key for key, share in named_share.items() if share == best]
    if _BARE_DENIAL.issuperset(words_of(now.message)):
        return just_ticked
    # A title's first word is often its verb, which other tasks share.
    return [row.id for row in rows if row.id in just_ticked and said & {*stems_of(row.title)[1:]}]
