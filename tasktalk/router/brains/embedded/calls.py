"""Turns the tagger's clauses into the function calls that any other brain would make."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from tasktalk.expertise.references import read_reference
from tasktalk.protocol import Json
from tasktalk.router.brains.embedded import choices, delegating
from tasktalk.router.brains.embedded.fixed_answers import is_doubtful_yes, is_half_meant
from tasktalk.router.brains.embedded.tagger import Clause
from tasktalk.router.brains.embedded.tidying import frame
from tasktalk.services.text.list_names import SHOPPING, TO_DO
from tasktalk.services.text.stems import vocabulary, words_of
from tasktalk.sessions.state import ExpertCall

SURE_ACTION = 0.6

_SMALL_TALK = ("greet", "thanks", "bye", "off_topic", "stop")
_CHANGES = ("update", "complete", "reopen", "delete")
_REMINDING = vocabulary("requests.reminding")
_TO_DO_WORDS = vocabulary("requests.to_do_words")
_SEVERAL = vocabulary("requests.several")
_JUST_ONE = vocabulary("requests.just_one")
_LIST = vocabulary("requests.list")


def calls_for(readings: Sequence[Clause | ExpertCall]) -> list[ExpertCall]:
    """A reading that is already a call belongs to an expert that the tagger was not trained on."""
    calls: list[ExpertCall] = []
    for reading in readings:
        call = reading if isinstance(reading, ExpertCall) else _call_for(reading)
        if not (calls and _absorb(calls[-1], call)):
            calls.append(call)
    requests = [call for call in calls if not _is_small_talk(call)]
    requests = [call for call in requests if not _is_an_aside(call)] or requests
    if len(requests) > 1 and requests[0].args.get("action") == "no":
        del requests[0]  # any request drops the question anyway
    return requests or calls[-1:]


def _is_small_talk(call: ExpertCall) -> bool:
    return call.expert == "chat" and call.args["action"] in _SMALL_TALK


def _is_an_aside(call: ExpertCall) -> bool:
    """Beside a real request, a change that names nothing ("that's sorted, so…") is only talk."""
    is_a_change = call.expert == "task" and call.args["action"] in _CHANGES
    return is_a_change and call.args.keys() == {"action"}


def _call_for(clause: Clause) -> ExpertCall:
    translator = _reset if _is_a_reset(clause) else _TRANSLATORS.get(clause.action, _off_topic)
    expert, args = translator(clause)
    given = {name: value for name, value in args.items() if value}
    doubts = (is_doubtful_yes, is_half_meant, choices.holds_a_guess)
    unsure = clause.confidence < SURE_ACTION or any(doubt(clause) for doubt in doubts)
    return ExpertCall(expert=expert, args=given, unsure=unsure)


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


def _joined(clause: Clause, *kinds: str) -> str:
    return " ".join(span.text for span in clause.spans if span.kind in kinds)


def _last(clause: Clause, kind: str) -> str:
    return "".join(clause.texts(kind)[-1:])


def _add(clause: Clause) -> tuple[str, Json]:
    implied = TO_DO if (_REMINDING | _TO_DO_WORDS) & set(frame(clause)) else ""
    return "task", {
        "action": "offer" if clause.action == "offer" else "add",
        "titles": clause.texts("title"),
        "list_name": _last(clause, "list") or (SHOPPING if clause.action == "shop" else implied),
        "when": _joined(clause, "when"),
        "lead": _last(clause, "lead"),
        "priority": choices.priority(clause),
        "notes": _joined(clause, "note"),
        "sentence": clause.text if clause.leaves_words_out else "",
        "another": bool(clause.texts("another")),
    }


def _selection(clause: Clause) -> Json:
    return {
        "action": clause.action,
        "targets": clause.texts("target"),
        "list_name": _last(clause, "list"),
        "due": _joined(clause, "due"),
        "keep": clause.texts("keep"),
        "priority": choices.priority(clause),
        "state": "done" if clause.texts("state") else None,
    }


def _existing_tasks(clause: Clause) -> tuple[str, Json]:
    args = _selection(clause)
    is_narrowed = any(args[name] for name in ("list_name", "due", "priority", "state"))
    is_everything = all(read_reference(target).kind == "all" for target in args["targets"])
    if is_everything and not is_narrowed and _TO_DO_WORDS & set(frame(clause)):
        args["list_name"] = TO_DO
    if args["list_name"] and not args["targets"] and _means_all(clause):
        args["targets"] = ["all"]
    return "task", args


def _means_all(clause: Clause) -> bool:
    """As in "delete my reminders". The person is asked first, with the tasks named."""
    said = set(frame(clause))
    if clause.action == "complete":
        return not said & _JUST_ONE
    return clause.action == "delete" and bool(said & _SEVERAL) and not said & _JUST_ONE


def _update(clause: Clause) -> tuple[str, Json]:
    changes = {
        "when": _joined(clause, "when"),
        "lead": _last(clause, "lead"),
        "notes": _joined(clause, "note"),
        "new_title": _joined(clause, "name"),
        "to_list": _last(clause, "destination"),
    }
    if changes["new_title"] and _is_a_move(clause):
        changes |= {"new_title": "", "to_list": changes["new_title"]}
    args = _selection(clause) | changes | {"action": "update"}
    if not any(changes.values()) and not args["priority"]:
        field = choices.named_field(clause)
        args["lacking"] = field if field in ("new_title", "notes") else None
    return "task", args


def _is_a_move(clause: Clause) -> bool:
    """In "move it to a new list called Work", the name is the list's."""
    said = set(frame(clause)) | set(words_of(_joined(clause, "list", "destination")))
    return bool(said & _LIST and said & vocabulary("requests.moving"))


def _snooze(clause: Clause) -> tuple[str, Json]:
    return "task", _selection(clause) | {"when": _joined(clause, "when")}


def _unset(clause: Clause) -> tuple[str, Json]:
    field = choices.named_field(clause) or "due"
    return "task", _selection(clause) | {"action": "update", "unset": field}


def _list(clause: Clause) -> tuple[str, Json]:
    action = "read" if clause.action == "lists" else clause.action.removeprefix("list_")
    names = clause.texts("title") or clause.texts("list")
    if action == "rename" and _is_a_move(clause):
        return _update(
            replace(clause, spans=tuple(one for one in clause.spans if one.kind == "name"))
        )
    if action == "rename" and vocabulary("requests.copying") & set(frame(clause)):
        action = "copy"
    if not names and action == "delete" and vocabulary("requests.my") & set(frame(clause)):
        names = ["my list"]
    if not names and action == "rename" and _LIST.isdisjoint(frame(clause)):
        # Only the conversation can tell whether "it" is a task or a list.
        return "task", {
            "action": "update",
            "new_title": _joined(clause, "name"),
            "lacking": "new_title",
        }
    return "list", {
        "action": action,
        "list_name": " ".join(names if action == "create" else names[-1:]),
        "new_name": _joined(clause, "name"),
        "keep": clause.texts("keep"),
    }


def _is_a_reset(clause: Clause) -> bool:
    """The tagger takes "reset" for "clear", which would delete what is only to be unticked."""
    is_whole_list = clause.action in ("list_clear", "list_delete", "delete") and all(
        read_reference(target).kind == "all" for target in clause.texts("target")
    )
    return is_whole_list and bool(vocabulary("requests.resetting") & set(frame(clause)))


def _reset(clause: Clause) -> tuple[str, Json]:
    keep = clause.texts("keep")
    return "list", {"action": "reset", "list_name": _last(clause, "list"), "keep": keep}


def _sharing(clause: Clause) -> tuple[str, Json]:
    return "sharing", {
        "action": clause.action,
        "list_name": _last(clause, "list"),
        "person": ", ".join(clause.texts("person")),
    }


def _plan(clause: Clause) -> tuple[str, Json]:
    return "plan", {
        "action": "start",
        "goal": _joined(clause, "title"),
        "when": _joined(clause, "when"),
        "name": _last(clause, "name"),
    }


def _confirmation(clause: Clause) -> tuple[str, Json]:
    return "confirmation", {
        "action": clause.action,
        "words": clause.texts("title") + clause.texts("target"),
        "wrong": clause.texts("dropped"),
        "keep": clause.texts("keep"),
        "when": _joined(clause, "when", "due"),
        "list_name": _last(clause, "list"),
        "priority": choices.priority(clause),
    }


def _chat(clause: Clause) -> tuple[str, Json]:
    return "chat", {"action": clause.action}


def _off_topic(_: Clause) -> tuple[str, Json]:
    return "chat", {"action": "off_topic"}


_TRANSLATORS: dict[str, Callable[[Clause], tuple[str, Json]]] = {
    action: translator
    for actions, translator in (
        ("add shop offer", _add),
        ("read count progress complete reopen delete", _existing_tasks),
        ("update", _update),
        ("snooze", _snooze),
        ("unset", _unset),
        ("lists list_create list_rename list_clear list_delete", _list),
        ("share unshare leave", _sharing),
        ("plan", _plan),
        ("agents", delegating.list_agents),
        ("ask_agent", delegating.query_agent),
        ("agent_answer", delegating.agent_response),
        ("yes no answer correct also undo ask_first dont_ask", _confirmation),
        ("greet thanks bye help invite transfer negated more again stop", _chat),
    )
    for action in actions.split()
}
