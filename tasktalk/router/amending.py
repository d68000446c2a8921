"""Takes back a spoken turn that was answered before its speaker had finished."""

from tasktalk.expertise.plan import starting
from tasktalk.protocol import Json
from tasktalk.services import undo
from tasktalk.services.agents import queries
from tasktalk.services.scope import Scope
from tasktalk.sessions.conversations import Conversation


def take_back_last_turn(scope: Scope, conversation: Conversation) -> None:
    last = conversation.state
    if last.results != conversation.previous_state.results:
        _withdraw(scope, last.results)
    restored = undo.task_ids_in(scope, last.change_id) if last.change_id else set()
    if last.change_id:
        undo.undo(scope, last.change_id)
    for change_id in reversed(last.undone_ids):
        undo.redo(scope, change_id)
    conversation.forget_last_turn()
    if question := conversation.state.question:
        # Writing and taking back moved a version on twice, but that is no change since asking.
        for named in (call.named or {} for call in question.calls):
            named |= {key: named[key] + 2 for key in restored & named.keys()}


def _withdraw(scope: Scope, results: list[Json]) -> None:
    """What the journal does not record."""
    queries.withdraw(scope, results)
    starting.withdraw(scope, results)
    if any(one["outcome"] == "confirmation.dont_ask" for one in results):
        scope.user.confirm_deletes = True
