"""A message that is only a date, just after a task was added or changed, is for that task."""

from tasktalk.expertise.turn import Turn
from tasktalk.services import dates, search
from tasktalk.sessions.state import Call


def with_last_task_in_mind(turn: Turn, text: str, calls: list[Call]) -> list[Call]:
    """Out of context, a brain makes nothing of "by 5" or "an hour earlier"."""
    last, just_wrote = turn.focus.last_call, turn.before.change_id is not None
    if turn.question or not (last and just_wrote and all(map(_is_a_shrug, calls))) or "?" in text:
        return calls
    rows = search.by_ids(turn.scope, turn.focus.task_ids)
    if last.args.get("action") not in ("add", "update") or len(rows) != 1:
        return calls
    try:
        dates.resolve(text, turn.scope.now, search.due_of(turn.scope, rows[0]))
    except dates.UnreadableDate:
        return calls
    return [Call(expert="confirmation", args={"action": "correct", "when": text})]


def _is_a_shrug(call: Call) -> bool:
    return call.unsure or call.args.get("action") == "off_topic"
