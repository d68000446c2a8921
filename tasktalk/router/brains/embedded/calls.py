"""Turns the tagger's clauses into the function calls that any other brain would make."""

import re
from collections.abc import Callable

from tasktalk import languages
from tasktalk.expertise import which_person
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.task.timing import FOR_GOOD
from tasktalk.protocol import Json
from tasktalk.router.brains.embedded import choices, delegating
from tasktalk.router.brains.embedded.clauses import Clause
from tasktalk.router.brains.embedded.fixed_answers import is_doubtful_yes, is_half_meant
from tasktalk.router.brains.embedded.tidying import frame
from tasktalk.services import dates
from tasktalk.services.shopping import amounts
from tasktalk.services.text import fuzzy
from tasktalk.services.text.list_names import SHOPPING, TO_DO
from tasktalk.services.text.stems import vocabulary
from tasktalk.sessions.state import ExpertCall

SURE_ACTION = 0.6
SURE_TARGET, SURE_VALUE, SURE_TITLE = 0.65, 0.55, 0.25

_REMINDING = vocabulary("requests.reminding")
_TO_DO_WORDS = vocabulary("requests.to_do_words")
_SEVERAL = vocabulary("requests.several")
_JUST_ONE = vocabulary("requests.just_one")
_MORE = vocabulary("requests.more")
_BOTH = vocabulary("references.both")
_DONE = vocabulary("history.doing")
_EARLIER = vocabulary("requests.earlier")
_NOTE = vocabulary("tidying.note")
_INSTEAD = vocabulary("tidying.instead")
_STEP = vocabulary("tidying.step")
_CHANGING = vocabulary("requests.changing")
_AND = languages.any_of("common.and")
_LIST = vocabulary("requests.list")
_CLITIC = re.compile(r"(?i)(?<=\w)['’](s|ll|d|m|ve)$")


def call_for(clause: Clause) -> ExpertCall:
    translator = _TRANSLATORS.get(clause.action, _off_topic)
    expert, args = translator(clause)
    given = {name: value for name, value in args.items() if value}
    doubts = (is_doubtful_yes, is_half_meant, choices.holds_a_guess, _rests_on_a_guess)
    unsure = clause.confidence < SURE_ACTION or any(doubt(clause) for doubt in doubts)
    return ExpertCall(expert=expert, args=given, unsure=unsure)


def _rests_on_a_guess(clause: Clause) -> bool:
    """A doubtful word that would overwrite a title, or be one, or pick a task to hand over."""
    least = {"name": SURE_VALUE, "amount": SURE_VALUE}
    if clause.action == "add" and len(clause.texts("title")) == 2:  # they may be one
        least["title"] = SURE_TITLE
    if clause.action == "update" and clause.texts("dropped"):  # which of two dates is meant
        least["when"] = SURE_TARGET
    if clause.action == "update" and _NOTE.isdisjoint(frame(clause)):
        least["note"] = SURE_VALUE
    if clause.action == "add" and not _INSTEAD.isdisjoint(frame(clause)):
        return True  # it takes the place of something, which may be the same task
    if clause.texts("person") and _CHANGING.isdisjoint(frame(clause)):
        least["target"] = SURE_TARGET
    return any(span.confidence < least.get(span.kind, 0) for span in clause.spans)


def _joined(clause: Clause, *kinds: str) -> str:
    return " ".join(span.text for span in clause.spans if span.kind in kinds)


def _last(clause: Clause, kind: str) -> str:
    return "".join(clause.texts(kind)[-1:])


def _names(clause: Clause, kind: str) -> list[str]:
    """Without the verb or possessive that is written onto a name, as in "Sam's" and "I'll"."""
    return [_CLITIC.sub("", name) for name in clause.texts(kind)]


def _targets(clause: Clause) -> list[str]:
    names = _names(clause, "target")
    is_a_pair = len(names) == 1 and not _BOTH.isdisjoint(frame(clause))
    return [f"both {names[0]}"] if is_a_pair else names


def _people(clause: Clause) -> Json:
    """Of names that no "and" joins, the later ones are part of a reason."""
    rota, names = _names(clause, "rota"), _names(clause, "person")
    is_joint = names[1:] and re.search(rf"{_AND} {re.escape(names[-1])}", clause.text)
    people = rota if len(rota) == 1 else names if is_joint else names[:1]
    return {"person": ", ".join(people), "rota": rota if len(rota) > 1 else []}


def _when(clause: Clause) -> str:
    when = dates.keeping_the_day(_last(clause, "dropped"), _joined(clause, "when"))
    is_sooner = not _EARLIER.isdisjoint(frame(clause)) or f" up {when}" in clause.text
    if (
        clause.action == "update"
        and is_sooner
        and dates.is_a_length(length := when.removeprefix("by "))
    ):
        return f"{length} earlier"
    return when


def _amount(clause: Clause) -> Json:
    """The words for an amount may hold the item too, as in "make it 3 lemons"."""
    said, args = _last(clause, "amount"), {}
    if found := None if amounts.alone(said) else amounts.in_title(said):
        said = found.words
        named = [one for one in _targets(clause) if read_reference(one).kind == "words"]
        args["targets"] = [" ".join([*named[:1], found.thing])]
    alone = amounts.alone(said)
    is_more = alone and not alone.is_more and not _MORE.isdisjoint(frame(clause))
    return args | {"amount": f"{said} more" if is_more else said}


def _details(clause: Clause) -> Json:
    """What a new task may have, and an update may change."""
    return _people(clause) | {
        "when": _when(clause),
        "lead": _last(clause, "lead"),
        "priority": choices.priority(clause),
        "notes": _joined(clause, "note"),
        "parent": _last(clause, "parent"),
        "labels": clause.texts("label"),
    }


def _add(clause: Clause) -> tuple[str, Json]:
    implied = TO_DO if (_REMINDING | _TO_DO_WORDS) & set(frame(clause)) else ""
    details = _details(clause)
    if which_person.is_oneself(details["person"]) or which_person.is_everyone(details["person"]):
        del details["person"]  # "I'll ring the vet" and "remind us" give it to nobody else
    titles, anchor = clause.texts("title"), _last(clause, "anchor")
    if not details["parent"] and not _STEP.isdisjoint(frame(clause)):
        details["parent"] = "it"
    is_counted = bool(clause.texts("another")) and all(map(amounts.in_title, titles))
    if is_counted or not _MORE.isdisjoint(frame(clause)):
        titles = [*map(_more_of, titles)]
    if anchor and not titles:  # "remind me an hour before the dentist"
        details |= {"lead": details["lead"] or details["when"], "when": ""}
        titles, anchor = [anchor], ""
    return "task", details | {
        "action": "offer" if clause.action == "offer" else "add",
        "titles": titles,
        "list_name": _last(clause, "list") or (SHOPPING if clause.action == "shop" else implied),
        "anchor": anchor,
        "sentence": clause.text if clause.leaves_words_out else "",
        "another": bool(clause.texts("another")) and not is_counted,
    }


def _more_of(title: str) -> str:
    found = amounts.in_title(title)
    return f"{found.words} more {found.thing}" if found and not found.is_more else title


def _selection(clause: Clause) -> Json:
    return {
        "action": clause.action,
        "targets": _targets(clause),
        "list_name": _last(clause, "list"),
        "due": _joined(clause, "due"),
        "anchor": _last(clause, "anchor"),
        "keep": clause.texts("keep"),
        "priority": choices.priority(clause),
        "state": "done" if clause.texts("state") else None,
        "labels": clause.texts("label"),
        "person": ", ".join(_names(clause, "person")),
    }


def _read(clause: Clause) -> tuple[str, Json]:
    implied: dict[str, Json] = {"my_day": {"due": "today"}, "to_buy": {"list_name": SHOPPING}}
    args = _existing_tasks(clause)[1] | implied.get(clause.action, {})
    return "task", args | {"action": "read", "parent": _last(clause, "parent")}


def _report(clause: Clause) -> tuple[str, Json]:
    """The verb beside a task's name tells "got the stamps" from "posted the stamps"."""
    verb = next(filter(fuzzy.is_a_deed, frame(clause)), "")
    if verb in ("get", "got") and not clause.texts("target") and _DONE & {*frame(clause)}:
        verb = ""  # "what did Sam get done" is not about shopping
    again = clause.action == "complete" and bool(
        clause.texts("another") or "again" in frame(clause)
    )
    return "task", _existing_tasks(clause)[1] | {"verb": verb, "another": again}


def _existing_tasks(clause: Clause) -> tuple[str, Json]:
    args = _selection(clause)
    is_narrowed = any(args[name] for name in ("list_name", "due", "priority", "state"))
    is_everything = all(read_reference(target).kind == "all" for target in args["targets"])
    if is_everything and not is_narrowed and _TO_DO_WORDS & set(frame(clause)):
        args["list_name"] = TO_DO
    if args["list_name"] and not args["targets"] and _means_all(clause):
        args["targets"] = ["all"]
    if (
        clause.action == "delete"
        and clause.confidence < SURE_ACTION
        and is_everything
        and args["targets"]
    ):
        return "chat", {"action": "unsupported"}  # it may have missed the words that narrow it
    return "task", args


def _means_all(clause: Clause) -> bool:
    """As in "delete my reminders". The person is asked first, with the tasks named."""
    said = set(frame(clause))
    if clause.action == "complete":
        return not said & _JUST_ONE
    return clause.action == "delete" and bool(said & _SEVERAL) and not said & _JUST_ONE


def _update(clause: Clause) -> tuple[str, Json]:
    changes = _details(clause) | {
        "new_title": _joined(clause, "name"),
        "to_list": _last(clause, "destination"),
        "until": _joined(clause, "until"),
    }
    changes |= _amount(clause)
    if changes.get("when") and not FOR_GOOD.search(changes["when"]):
        changes["when"] += "".join(f" {words}" for words in FOR_GOOD.findall(clause.text)[:1])
    if not any(changes.values()) and frame(clause)[:1] == ["ill"]:  # "I'll walk the dog"
        changes["person"] = "me"
    args = _selection(clause) | changes
    is_named = any(one.kind == "target" and one.confidence > SURE_TARGET for one in clause.spans)
    args["may_be_new"] = is_named and _CHANGING.isdisjoint(frame(clause))
    if not any(changes.values()):
        field = choices.named_field(clause)
        args["lacking"] = field if field in ("new_title", "notes") else None
    return "task", args


def _for_a_time(clause: Clause) -> tuple[str, Json]:
    given = {"titles": clause.texts("title"), "when": _joined(clause, "when")}
    return "task", _selection(clause) | given


def _unset(clause: Clause) -> tuple[str, Json]:
    field = choices.named_field(clause) or "due"
    return "task", _selection(clause) | {"action": "update", "unset": field}


def _list(clause: Clause) -> tuple[str, Json]:
    action = "read" if clause.action == "lists" else clause.action.removeprefix("list_")
    names = clause.texts("title") or clause.texts("list")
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
        "to_list": _last(clause, "destination") or (SHOPPING if action == "add_to" else ""),
        "keep": clause.texts("keep"),
    }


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
        "words": [
            *clause.texts("title"),
            *_names(clause, "target"),
            *([] if clause.texts("title") else _names(clause, "person")),
            *clause.texts("amount"),
        ],
        "person": _people(clause)["person"] if clause.texts("title") else "",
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
        ("read my_day to_buy", _read),
        ("count progress reopen delete skip time_left", _existing_tasks),
        ("complete history", _report),
        ("update", _update),
        ("snooze pause timer", _for_a_time),
        ("unset", _unset),
        ("lists list_create list_rename list_clear list_delete", _list),
        ("list_copy list_reset list_add_to", _list),
        ("share unshare leave", _sharing),
        ("plan", _plan),
        ("agents", delegating.list_agents),
        ("ask_agent", delegating.query_agent),
        ("agent_answer", delegating.agent_response),
        ("yes no answer correct also undo ask_first dont_ask", _confirmation),
        (
            "greet thanks bye help invite transfer negated unsupported unclear more again stop",
            _chat,
        ),
    )
    for action in actions.split()
}
