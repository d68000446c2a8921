"""The confirmation expert: answers to the open question, repairs and undo."""

from tasktalk.expertise.base import Expert
from tasktalk.expertise.confirmation import answers, repairs
from tasktalk.expertise.confirmation.models import ConfirmationRequest, said
from tasktalk.expertise.turn import Turn


class ConfirmationExpert(Expert[ConfirmationRequest]):
    name = "confirmation"
    description = "Answers the open question, corrects or carries on the last request, or undoes."
    request_model = ConfirmationRequest

    def act(self, request: ConfirmationRequest, turn: Turn) -> None:
        actions = {
            "yes": repairs.correct if request.words or request.details() else answers.yes,
            "no": answers.no,
            "answer": answers.answer,
            "correct": repairs.correct,
            "also": repairs.also,
            "undo": repairs.undo_last,
            "ask_first": _set_asking,
            "dont_ask": _set_asking,
        }
        actions[request.action](request, turn)

    def only_reads(self, request: ConfirmationRequest) -> bool:
        return request.action == "no"

    def is_whole(self, request: ConfirmationRequest) -> bool:
        needs_words = request.action in ("answer", "correct", "also")
        return not needs_words or bool(request.words or request.details())


def _set_asking(request: ConfirmationRequest, turn: Turn) -> None:
    if request.action == "dont_ask" and turn.call.unsure:
        turn.confirm(said("confirm_dont_ask"))
    turn.scope.user.confirm_deletes = request.action == "ask_first"
    turn.tell(said(request.action))
