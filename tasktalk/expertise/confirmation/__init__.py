"""The confirmation expert: answers to the open question, corrections and undo."""

from tasktalk.expertise import sharing
from tasktalk.expertise.base import Said
from tasktalk.expertise.confirmation import answers
from tasktalk.expertise.confirmation.answers import said
from tasktalk.expertise.requests import ConfirmationRequest
from tasktalk.expertise.turn import ActingTurn, Expert
from tasktalk.services.tasks import search, undo


class ConfirmationExpert(Expert[ConfirmationRequest]):
    name = "confirmation"
    description = "Answers the open question, corrects or carries on the last request, or undoes."
    request_model = ConfirmationRequest

    def act(self, request: ConfirmationRequest, turn: ActingTurn) -> None:
        actions = {
            "yes": answers.yes,
            "no": answers.no,
            "answer": answers.answer,
            "correct": _repair,
            "also": _repair,
            "undo": _undo,
            "ask_first": _set_asking,
            "dont_ask": _set_asking,
        }
        actions[request.action](request, turn)

    def only_reads(self, request: ConfirmationRequest) -> bool:
        return request.action == "no"

    def is_whole(self, request: ConfirmationRequest) -> bool:
        needs_words = request.action in ("answer", "correct", "also")
        return not needs_words or bool(request.words or request.details())


def _repair(request: ConfirmationRequest, turn: ActingTurn) -> None:
    """Carries out what the Router made of a correction, if the conversation is as it was then."""
    repair, focus = request.repair, turn.focus
    if repair is None or repair.change_id not in (None, focus.change_id):
        turn.stop(said("nothing_to_correct"))
    if repair.question_id:
        question = turn.take_question()
        if question is None or question.id != repair.question_id:
            turn.stop(said("nothing_asked"))
        if not repair.calls:
            turn.tell(said("cancelled"))
        answers.replay(turn, question, repair.calls)
        return
    if repair.takes_back and turn.call.unsure:
        turn.confirm(said("confirm_correction", *request.words or request.details().values()))
    if repair.takes_back and repair.change_id:
        task_ids = None if repair.takes_back == "all" else repair.takes_back
        _report(turn, undo.take_back(turn.scope, repair.change_id, task_ids))
    corrected = focus.last_call, focus.change_id
    for call in repair.calls:
        turn.run(call)
    if repair.vacated_list_id and repair.change_id:
        undo.drop_if_made_in_vain(turn.scope, repair.change_id, repair.vacated_list_id)
    if repair.keeps_request:
        focus.last_call, focus.change_id = corrected


def _undo(_: ConfirmationRequest, turn: ActingTurn) -> None:
    if turn.call.unsure:
        turn.confirm(said("confirm_undo"))
    undone = undo.undo_last(turn.scope)
    if undone is None:
        turn.stop(said("nothing_to_undo"))
    turn.focus.last_call = None
    turn.talk_about(search.by_ids(turn.scope, undone.task_ids[: turn.items_left]))
    _report(turn, undone)


def _report(turn: ActingTurn, undone: undo.Undone) -> None:
    for outcome in undo.OUTCOMES:
        if names := getattr(undone, outcome):
            more = undone.unlisted.get(outcome, 0)
            turn.tell(Said(outcome=f"confirmation.undo_{outcome}", words=names, unlisted=more))
    for reversal in undone.members:
        turn.tell(sharing.reversed_as(turn, reversal))


def _set_asking(request: ConfirmationRequest, turn: ActingTurn) -> None:
    if request.action == "dont_ask" and turn.call.unsure:
        turn.confirm(said("confirm_dont_ask"))
    turn.scope.user.confirm_deletes = request.action == "ask_first"
    turn.tell(said(request.action))
