"""Fragments that lean on the last request ("no, Thursday", "and butter too"), and undo."""

from tasktalk.expertise.confirmation import answers
from tasktalk.expertise.confirmation.models import ConfirmationRequest, said
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.task.selection import among
from tasktalk.expertise.turn import Turn
from tasktalk.protocol import Json
from tasktalk.services import dates, lists, search, undo
from tasktalk.sessions.state import Call, Question
from tasktalk.storage.tables import TaskRow

_READS = ("read", "count", "progress")
_ADDS = ("add", "offer")


def undo_last(_: ConfirmationRequest, turn: Turn) -> None:
    if turn.call.unsure:
        turn.confirm(said("confirm_undo"))
    undone = undo.undo_last(turn.scope)
    if undone is None:
        turn.stop(said("nothing_to_undo"))
    turn.focus.last_call = None
    turn.talk_about(search.by_ids(turn.scope, undone.task_ids[: turn.items_left]))
    _report(turn, undone)


def also(request: ConfirmationRequest, turn: Turn) -> None:
    last = _last_task_call(turn)
    action = last.args["action"] if last else None
    question = turn.question
    if question and question.kind != "confirmation":
        answers.answer(request, turn)
    elif not request.words:
        _read_again(request, turn, last if action in _READS else None)
    elif last and question and question.calls[-1].args == last.args and action not in _ADDS:
        turn.take_question()
        answers.replay(turn, question, [*question.calls, _aimed_at(last, request.words)])
    elif last and action not in _ADDS and (action not in _READS or last.args.get("targets")):
        turn.run(_aimed_at(last, request.words))
    else:
        args = {"action": "add" if last or turn.focus.list_id else "offer", "titles": request.words}
        turn.run(Call(expert="task", args=args | request.details(), unsure=turn.call.unsure))


def correct(request: ConfirmationRequest, turn: Turn) -> None:
    if turn.question and turn.question.kind != "confirmation":
        answers.answer(request, turn)
    elif question := turn.take_question():
        answers.replay(turn, question, _corrected_question(request, turn, question))
    elif (last := turn.focus.last_call) is None or not (request.words or request.details()):
        turn.stop(said("nothing_to_correct"))
    elif last.expert == "list":
        _correct_list(request, turn, last)
    elif last.args["action"] in _READS:
        _read_again(request, turn, last)
    elif request.words and last.args["action"] not in _ADDS and not last.args.get("new_title"):
        _correct_target(request, turn, last)
    else:
        _correct_fields(request, turn, last)


def _last_task_call(turn: Turn) -> Call | None:
    last = turn.focus.last_call
    return last if last and last.expert == "task" else None


def _aimed_at(call: Call, targets: list[str]) -> Call:
    return call.amended(targets=targets, due="", state=None, keep=[], offset=0)


def _read_again(request: ConfirmationRequest, turn: Turn, last: Call | None) -> None:
    args: Json = (last.args if last else {"action": "read"}) | {"offset": 0}
    given = {"due": request.when, "list_name": request.list_name, "priority": request.priority}
    if request.words and lists.named(turn.scope, request.words[0]):
        given["list_name"] = request.words[0]
    else:
        args["targets"] = request.words
    turn.run(Call(expert="task", args=args | {key: value for key, value in given.items() if value}))


def _corrected_question(request: ConfirmationRequest, turn: Turn, question: Question) -> list[Call]:
    """The amended calls ask again: a correction is no yes."""
    *others, call = question.calls
    if not request.words and not request.details():
        calls, _ = answers.keeping(turn, question.calls, request.wrong)
        if not calls:
            turn.tell(said("cancelled"))
        return calls
    action = call.args.get("action")
    if call.expert == "list":
        return [*others, call.amended(list_name=request.list_name or " ".join(request.words))]
    if call.expert != "task":
        return question.calls
    details = request.details()
    if action in _ADDS:
        return [*others, call.amended(titles=request.words or call.args["titles"], **details)]
    if request.words:
        named = search.by_ids(turn.scope, call.named or {})
        wrong = [row for words in request.wrong for row in among(turn, named, words)]
        rest = [row.title for row in named if row not in wrong] if wrong else []
        call = _aimed_at(call, [*rest, *request.words])
    if "when" in details and not call.args.get("when"):
        details["due"] = details.pop("when")
    if "list_name" in details and call.args.get("to_list"):
        details["to_list"] = details.pop("list_name")
    return [*others, call.amended(**details)]


def _correct_list(request: ConfirmationRequest, turn: Turn, last: Call) -> None:
    name = request.list_name or " ".join(request.words)
    if last.args["action"] in ("create", "rename") and turn.before.change_id:
        last = Call(expert="list", args={"action": "rename", "new_name": name})
        turn.run(last.model_copy(update={"unsure": turn.call.unsure}))
    else:
        turn.run(last.amended(list_name=name))


def _correct_target(request: ConfirmationRequest, turn: Turn, last: Call) -> None:
    """The last change hit the wrong task: it is taken back there and made on the right one."""
    wrong = _wrong_rows(request, turn)
    if turn.call.unsure:
        turn.confirm(said("confirm_correction", *request.words))
    if change_id := turn.before.change_id:
        wrong_ids = [row.id for row in wrong] or turn.focus.task_ids
        _report(turn, undo.take_back(turn.scope, change_id, wrong_ids))
    turn.run(_aimed_at(last, request.words).amended(list_name=request.list_name))


def _correct_fields(request: ConfirmationRequest, turn: Turn, last: Call) -> None:
    """The tasks are right, but their title, date, list or priority is not."""
    rows = _wrong_rows(request, turn)
    if not rows:
        turn.stop(said("nothing_to_correct"))
    args: Json = {
        "action": "update",
        "targets": ["it" if request.words or len(rows) == 1 else "them"],
    }
    args |= request.details()
    if "list_name" in args:
        args["to_list"] = args.pop("list_name")
    if request.words and read_reference(request.words[0]).kind == "words":
        args["new_title"] = _retitled(rows[-1].title, request)
    if (
        request.when
        and last.args["action"] in _ADDS
        and _is_another_weekday(turn, rows[0], request.when)
    ):
        args["when"] = f"every {request.when}"
    mistaken_home = rows[0].list_id
    turn.talk_about(rows)
    turn.run(Call(expert="task", args=args, unsure=turn.call.unsure))
    if "to_list" in args and turn.before.change_id:
        undo.drop_if_made_in_vain(turn.scope, turn.before.change_id, mistaken_home)
    if request.words[1:]:
        turn.run(last.amended(action="add", titles=request.words[1:], targets=[]))
    turn.focus.last_call = last


def _is_another_weekday(turn: Turn, row: TaskRow, when: str) -> bool:
    """After "every Monday", "no, Tuesday" is about the series and not one occurrence."""
    try:
        rules = (row.repeat or "", dates.resolve(f"every {when}", turn.now).repeat or "")
    except dates.UnreadableDate:
        return False
    return all(rule.startswith("FREQ=WEEKLY;BYDAY=") for rule in rules)


def _wrong_rows(request: ConfirmationRequest, turn: Turn) -> list[TaskRow]:
    rows = search.by_ids(turn.scope, turn.focus.task_ids)
    return [row for words in request.wrong for row in among(turn, rows, words)] or rows


def _retitled(title: str, request: ConfirmationRequest) -> str:
    """After "call Sam", "Pam, not Sam" changes only that word."""
    right = request.words[0]
    for wrong in request.wrong:
        at = title.lower().find(wrong.lower())
        if at >= 0 and right.split()[0].lower() not in title[:at].lower().split():
            return title[:at] + right + title[at + len(wrong) :]
    return right


def _report(turn: Turn, undone: undo.Undone) -> None:
    for outcome in ("removed", "restored", "reverted", "left_alone"):
        if names := getattr(undone, outcome):
            turn.tell(said(f"undo_{outcome}", *names))
