"""Replays the open question's calls with its answer."""

from typing import get_origin

from tasktalk.expertise.base import Said
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import ConfirmationRequest, TaskRequest
from tasktalk.expertise.task.selection import among, without
from tasktalk.expertise.turn import ActingTurn
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.tasks import lists, search
from tasktalk.services.tasks.search import Filter
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.state import ExpertCall, Question
from tasktalk.storage.tables import TaskRow

MAX_TIMES_ASKED = 3


def said(outcome: str, *words: str) -> Said:
    return Said(outcome=f"confirmation.{outcome}", words=list(words))


def yes(request: ConfirmationRequest, turn: ActingTurn) -> None:
    question = turn.take_question()
    if question is None:
        turn.stop(said("nothing_asked"))
    consents = question.heard and turn.said_at >= question.said_at and not turn.call.unsure
    calls = question.calls
    if request.keep:
        calls, all_found = keeping(turn.scope, calls, request.keep)
        consents = consents and all_found
    if not calls:
        turn.tell(said("cancelled"))
    approved = consents and question.kind == "confirmation"
    if approved and len(calls) > 1:  # each call checks only its own tasks, when its turn comes
        named = {pair for call in calls for pair in (call.named or {}).items()}
        if named != {(row.id, row.version) for row in search.by_ids(turn.scope, dict(named))}:
            turn.tell(said("changed_since"))
            approved = False
    replay(turn, question, [call.model_copy(update={"approved": approved}) for call in calls])


def no(_: ConfirmationRequest, turn: ActingTurn) -> None:
    question = turn.take_question()
    turn.tell(said("cancelled" if question else "noted"))
    if question:
        replay(turn, question, [])


def answer(request: ConfirmationRequest, turn: ActingTurn) -> None:
    question = turn.take_question()
    if question is None:
        turn.stop(said("nothing_asked"))
    call = question.calls[0]
    if question.kind == "confirmation" or call.expert not in turn.experts:
        replay(turn, question, question.calls)
    elif question.kind == "detail":
        call = call.with_args(**_details(request, question, turn))
        call.unsure |= turn.call.unsure and request.priority is not None
        replay(turn, question, [call])
    else:
        options = search.by_ids(turn.scope, question.options)
        if chosen := _chosen(request, turn, options):
            settled = call.chosen | {question.slot: [row.id for row in chosen]}
            is_sweeping = any(read_reference(words).every for words in request.words)
            call = call.model_copy(update={"chosen": settled, "unsure": call.unsure or is_sweeping})
        replay(turn, question, [call])


def _count_tries(turn: ActingTurn, earlier: Question) -> None:
    """Gives up on a question that answer after answer has not settled."""
    again = turn.asked
    if again is None or again.later or (again.kind, again.slot) != (earlier.kind, earlier.slot):
        return
    again.times_asked = earlier.times_asked + 1
    if again.times_asked > MAX_TIMES_ASKED and again.kind != "confirmation":
        turn.asked, turn.results = None, [one for one in turn.results if "asks" not in one]
        turn.tell(said("given_up"))


def replay(turn: ActingTurn, question: Question, calls: list[ExpertCall]) -> None:
    for call in [*calls, *question.later]:
        turn.run(call)
    _count_tries(turn, question)


def keeping(
    scope: Scope, calls: list[ExpertCall], keep: list[str]
) -> tuple[list[ExpertCall], bool]:
    """The calls without the tasks to keep, and whether each of those was found among them."""
    named = search.by_ids(scope, [key for call in calls for key in call.named or {}])
    rest, all_found = without(scope, named, keep)
    kept_ids = {row.id for row in named} - {row.id for row in rest}
    narrowed = []
    for call in calls:
        left = {key: version for key, version in (call.named or {}).items() if key not in kept_ids}
        if len(left) == len(call.named or {}):
            narrowed.append(call)
        elif left:  # a list that keeps a task stays, so only its other tasks go
            whole = call if TaskRequest.of(call) else TaskRequest(action="delete").call()
            spared = [*whole.args.get("spared", []), *sorted(kept_ids)]
            narrowed.append(whole.with_args(spared=spared).model_copy(update={"named": left}))
    return narrowed, all_found


def _details(request: ConfirmationRequest, question: Question, turn: ActingTurn) -> Json:
    call, slot = question.calls[0], question.slot
    fields = turn.experts[call.expert].request_model.model_fields
    given = request.details()
    words, waiting = request.words, turn.experts[call.expert].request_in(call)
    if (
        slot == "when"
        and isinstance(waiting, TaskRequest)
        and waiting.action == "update"
        and "list_name" in given
    ):
        return {"to_list": given["list_name"]}
    if slot == "targets" and "when" in given:
        given["due"] = given.pop("when")
    elif slot not in ("due", "lead") and "when" in given and (day := getattr(waiting, "when", "")):
        given["when"] = _joined(turn, day, given["when"])

    if get_origin(fields[slot].annotation) is list:
        given[slot] = words
    elif "when" in given and (slot in ("when", "due", "lead") or "when" not in fields):
        given[slot] = given.pop("when")
    elif text := " ".join(words) or given.pop("list_name", ""):
        given[slot] = text
    return {name: value for name, value in given.items() if name in fields}


def _joined(turn: ActingTurn, earlier: str, later: str) -> str:
    """A day and then a time add up; a second day replaces the first."""
    try:
        dates.resolve(both := f"{earlier} {later}", turn.now)
    except dates.UnreadableDate:
        return later
    return both


def _chosen(
    request: ConfirmationRequest, turn: ActingTurn, options: list[TaskRow]
) -> list[TaskRow]:
    """Each of the answer's parts may be a place, words of a title, a list or a date."""
    if request.wrong and not request.words:
        rest, all_found = without(turn.scope, options, request.wrong)
        return rest if all_found and len(rest) == 1 else []
    for phrase in filter(None, (request.list_name, request.when)):
        options = _fitting(turn, options, phrase)
    if not request.words:
        return options if request.details() and len(options) == 1 else []
    chosen: dict[int, TaskRow] = {}
    for phrase in request.words:
        rows = _fitting(turn, options, phrase)
        if len(rows) != 1 and read_reference(phrase).kind == "words":
            return []
        chosen |= {row.id: row for row in rows}
    return list(chosen.values())


def _fitting(turn: ActingTurn, options: list[TaskRow], phrase: str) -> list[TaskRow]:
    if read_reference(phrase).kind in ("places", "many"):
        options = [row for row in options if row.id in turn.focus.shown_ids]
    if rows := among(turn.scope, options, phrase):
        return rows
    if home := lists.named_loosely(turn.scope, phrase):
        return [row for row in options if row.list_id == home.id]
    try:
        period = dates.period(phrase, turn.now)
    except dates.UnreadableDate:
        return []
    return search.find_rows(turn.scope, Filter(period=period, ids=tuple(row.id for row in options)))
