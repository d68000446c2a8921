"""Gives the calls for a whole message, joining those that make one request and dropping asides."""

from collections.abc import Sequence

from tasktalk.expertise.references import read_reference
from tasktalk.router.brains.embedded.calls import call_for
from tasktalk.router.brains.embedded.clauses import Clause
from tasktalk.services.shopping import amounts
from tasktalk.services.text.stems import vocabulary
from tasktalk.sessions.state import ExpertCall

_SMALL_TALK = ("greet", "thanks", "bye", "off_topic", "stop")
_CHANGES = ("add", "update", "complete", "reopen", "delete")
_BOTH = vocabulary("references.both")


def calls_for(readings: Sequence[Clause | ExpertCall]) -> list[ExpertCall]:
    """A reading that is already a call belongs to an expert that the tagger was not trained on."""
    calls: list[ExpertCall] = []
    for reading in readings:
        call = reading if isinstance(reading, ExpertCall) else call_for(reading)
        if not (calls and _absorb(calls[-1], call)):
            calls.append(call)
    requests = [call for call in calls if not _is_small_talk(call)]
    requests = [call for call in requests if not _is_an_aside(call)] or requests
    if len(requests) > 1 and requests[0].args.get("action") == "no":
        del requests[0]  # any request drops the question anyway
    return [_with_amounts_joined(_narrowed(call)) for call in requests] or calls[-1:]


def _with_amounts_joined(call: ExpertCall) -> ExpertCall:
    """In "rice, two bags", the bags are no item."""
    titles: list[str] = []
    for title in call.args.get("titles", []):
        amount = amounts.alone(title)
        if amount and amount.unit and titles and not amounts.in_title(titles[-1]):
            titles[-1] = f"{title} {titles[-1]}"
        else:
            titles.append(title)
    return call.with_args(titles=titles) if titles else call


def _narrowed(call: ExpertCall) -> ExpertCall:
    """Beside a name, "all" is all of that, and not every task that there is."""
    targets = call.args.get("targets", [])
    named = [one for one in targets if read_reference(one).kind == "words"]
    sweeping = [one for one in targets if read_reference(one).kind == "all" or one.lower() in _BOTH]
    if not named or not sweeping:
        return call
    others = (one for one in targets if one not in sweeping)
    return call.with_args(targets=[f"all {one}" if one in named else one for one in others])


def _is_small_talk(call: ExpertCall) -> bool:
    return call.expert == "chat" and call.args["action"] in _SMALL_TALK


def _is_an_aside(call: ExpertCall) -> bool:
    """Beside a real request, a change that names nothing ("that's sorted, so…") is only talk."""
    is_a_change = call.expert == "task" and call.args["action"] in _CHANGES
    return is_a_change and call.args.keys() <= {"action", "verb"}


def _absorb(earlier: ExpertCall, later: ExpertCall) -> bool:
    """Calls that differ only in their items are one call; so is one that is said twice."""
    if (earlier.expert, earlier.unsure) != (later.expert, later.unsure):
        return False
    for items in ("titles", "targets"):
        has_items = items in earlier.args and items in later.args
        if has_items and earlier.args | {items: None} == later.args | {items: None}:
            earlier.args[items] += later.args[items]
            return True
    return earlier.args == later.args
