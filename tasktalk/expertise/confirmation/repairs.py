"""Fragments that lean on the last request ("no, Thursday", "and butter too"), and undo."""

from tasktalk.expertise import sharing
from tasktalk.expertise.confirmation import answers
from tasktalk.expertise.confirmation.models import ConfirmationRequest, said
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.task.selection import among
from tasktalk.expertise.turn import Turn
from tasktalk.protocol import Json
from tasktalk.services import dates, lists, matching, search, undo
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
    elif with_them := sharing.extended(turn, request.words):
        turn.take_question()
        turn.run(with_them)
    elif not request.words:
        _read_again(request, turn, last if action in _READS else None)
    elif last and question and question.calls[-1].args == last.args and action not in _ADDS:
        turn.take_question()
        answers.replay(turn, question, [*question.calls, _aimed_at(last, request, turn)])
    elif last and action not in _ADDS and (action not in _READS or last.args.get("targets")):
        turn.run(_aimed_at(last, request, turn))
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
    elif last.expert == "sharing":
        if turn.focus.change_id:
            _report(turn, undo.take_back(turn.scope, turn.focus.change_id))
        turn.run(sharing.corrected(turn, last, request.words, request.list_name))
    elif last.args["action"] in _READS:
        _read_again(request, turn, last)
    elif last.args["action"] in _ADDS and (redated := _redated_ids(request, turn)):
        args: Json = {"action": "update", "when": request.when}
        turn.run(Call(expert="task", args=args, chosen={"": redated}, unsure=turn.call.unsure))
    elif _names_an_earlier_task(request, turn):
        args = {"action": "update", "targets": request.wrong, "new_title": request.words[0]}
        turn.run(Call(expert="task", args=args, unsure=True))
    elif last.args["action"] in _ADDS and _added_nothing(request, turn):
        turn.run(
            last.amended(titles=request.words or last.args.get("titles", []), **request.details())
        )
    elif (turn.focus.change_id or last.args["action"] in _ADDS) and _is_about_fields(request, last):
        _correct_fields(request, turn, last)
    else:
        _correct_target(request, turn, last)


def _redated_ids(request: ConfirmationRequest, turn: Turn) -> list[int]:
    """In "no, Friday for the vet", the words pick one of the last reply's tasks."""
    if not request.when or len(request.words) != 1 or request.wrong:
        return []
    results = (one for one in turn.before.results if one["outcome"].startswith("task."))
    told = [task["id"] for result in results for task in result.get("tasks", [])]
    rows = among(turn, search.by_ids(turn.scope, dict.fromkeys(told)), request.words[0])
    return [row.id for row in rows] if len(rows) == 1 < len(told) else []


def _names_an_earlier_task(request: ConfirmationRequest, turn: Turn) -> bool:
    """The wrong words are the title of a task that the last request had nothing to do with."""
    if len(request.wrong) != 1 or len(request.words) != 1:
        return False
    rows = matching.titled(turn.scope, request.wrong[0], search.Filter())
    last_said = turn.focus.last_call.args.get("titles", []) if turn.focus.last_call else []
    is_recent = request.wrong[0] in last_said or any(row.id in turn.focus.task_ids for row in rows)
    return bool(rows) and not is_recent


def _added_nothing(request: ConfirmationRequest, turn: Turn) -> bool:
    """If the task was there already, a new date is for it, but other words are a new task."""
    return turn.focus.change_id is None and bool(request.words or not turn.focus.task_ids)


def _is_about_fields(request: ConfirmationRequest, last: Call) -> bool:
    if last.args["action"] in ("update", "move"):
        return not request.words or bool(last.args.get("new_title"))
    return last.args["action"] in _ADDS


def _last_task_call(turn: Turn) -> Call | None:
    last = turn.focus.last_call
    return last if last and last.expert == "task" else None


def _aimed_at(call: Call, request: ConfirmationRequest, turn: Turn) -> Call:
    """The same request for other tasks, with the details that came with them."""
    args = request.details()
    if "when" in args and not call.args.get("when"):
        args["due"] = args.pop("when")
    if "list_name" in args and call.args.get("to_list"):
        args["to_list"] = args.pop("list_name")
    if request.words:
        args = {"targets": request.words, "due": "", "state": None, "keep": [], "seen": []} | args
    return call.amended(**args).model_copy(update={"unsure": turn.call.unsure})


def _read_again(request: ConfirmationRequest, turn: Turn, last: Call | None) -> None:
    args: Json = (last.args if last else {"action": "read"}) | {"seen": []}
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
    if call.expert == "sharing":
        return [*others, sharing.corrected(turn, call, request.words, request.list_name)]
    if call.expert != "task":
        return question.calls
    if action in _ADDS:
        call = call.amended(titles=request.words or call.args["titles"], **request.details())
        return [*others, call.amended(action="add") if request.action == "yes" else call]
    named = search.by_ids(turn.scope, call.named or {})
    wrong = {row.id for words in request.wrong for row in among(turn, named, words)}
    if request.words and wrong:
        request.words[:0] = [row.title for row in named if row.id not in wrong]
    return [*others, _aimed_at(call, request, turn)]


def _correct_list(request: ConfirmationRequest, turn: Turn, last: Call) -> None:
    name = request.list_name or " ".join(request.words)
    change_id = turn.focus.change_id
    if change_id and last.args["action"] in ("create", "rename"):
        args = {"action": "rename", "new_name": name}
        turn.run(Call(expert="list", args=args, unsure=turn.call.unsure))
        return
    if change_id and name:
        _report(turn, undo.take_back(turn.scope, change_id))
    turn.run(last.amended(list_name=name))


def _correct_target(request: ConfirmationRequest, turn: Turn, last: Call) -> None:
    """The last change hit the wrong task: it is taken back there and made on the right one."""
    wrong = _wrong_rows(request, turn)
    if turn.call.unsure:
        turn.confirm(said("confirm_correction", *request.words or request.details().values()))
    if change_id := turn.focus.change_id:
        wrong_ids = [row.id for row in wrong] or turn.focus.task_ids
        _report(turn, undo.take_back(turn.scope, change_id, wrong_ids))
    aimed = _aimed_at(last, request, turn)
    turn.run(aimed.amended(list_name=request.list_name) if request.words else aimed.amended())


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
    mistaken_home, change_id = rows[0].list_id, turn.focus.change_id
    turn.talk_about(rows)
    turn.run(Call(expert="task", args=args, unsure=turn.call.unsure))
    if "to_list" in args and change_id:
        undo.drop_if_made_in_vain(turn.scope, change_id, mistaken_home)
    if request.words[1:]:
        turn.run(last.amended(action="add", titles=request.words[1:], targets=[]))
    turn.focus.last_call, turn.focus.change_id = last, change_id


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
    for outcome in undo.OUTCOMES:
        if names := getattr(undone, outcome):
            turn.tell(said(f"undo_{outcome}", *names, unlisted=undone.unlisted.get(outcome, 0)))
    for reversal in undone.members:
        turn.tell(sharing.reversed_as(turn, reversal))
