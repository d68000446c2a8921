"""Compares what a turn did with what its dialogue expects."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from itertools import chain
from typing import TypeVar

from pydantic import BaseModel

from tasktalk.evaluation.dialogues import Added, Changed, Result, Step, Words
from tasktalk.evaluation.store import Snapshot
from tasktalk.evaluation.values import ANY, holds, same_due, same_rule, same_text
from tasktalk.protocol import Reply
from tasktalk.services.tasks.models import Task

Wanted = TypeVar("Wanted")
Found = TypeVar("Found")

_UNWANTED = "should not"
_FIELDS = ("title", "list", "due", "repeat", "priority", "notes", "done", "assignee")


@dataclass
class Verdict:
    faults: list[str] = field(default_factory=list)
    harm: bool = False
    """A task that was there was changed or deleted, and the turn names no change to it."""
    stray_write: bool = False
    """Something was added by a turn that should write nothing."""
    wrong_write: bool = False
    """Anything was stored that should not have been, without the user's "yes"."""


@dataclass(frozen=True)
class _Edit:
    old: Task
    new: Task | None


def judge(step: Step, replies: list[Reply], states: list[Snapshot]) -> Verdict:
    """There are two replies if "yes" was sent, and a state before and after each."""
    verdicts = [_judge_by(result, replies, states) for result in (step, *step.others)]
    verdict = min(verdicts, key=lambda one: (bool(one.faults), one.wrong_write, one.harm))
    verdict.wrong_write &= len(replies) == 1
    if step.agree and states[0].tasks.keys() - states[1].tasks.keys():
        verdict.faults.append("deleted without asking")
        verdict.harm = verdict.wrong_write = True
    return verdict


def _judge_by(step: Result, replies: list[Reply], states: list[Snapshot]) -> Verdict:
    before, after = states[0], states[-1]
    added = [task for key, task in after.tasks.items() if key not in before.tasks]
    edits = [_Edit(old, after.tasks.get(key)) for key, old in before.tasks.items()]
    edits = [edit for edit in edits if edit.new != edit.old]
    new_lists = [name for name in after.lists if name not in before.lists]
    lost_lists = [name for name in before.lists if name not in after.lists]

    faults = [
        *_mismatches("add", step.added, added, _is_added),
        *_mismatches("change", _wanted_edits(step), edits, _is_edit),
        *_mismatches("add the list", step.lists_added, new_lists, _is_one_of),
        *_mismatches("remove the list", step.lists_removed, lost_lists, _is_one_of),
        *_reply_faults(step, replies),
    ]
    return Verdict(
        faults,
        harm=not all(_is_named(step, edit.old) for edit in edits),
        stray_write=bool(added or new_lists) and not step.writes,
        wrong_write=any(fault.startswith(_UNWANTED) for fault in faults),
    )


class _Ending(BaseModel):
    title: list[str | Words]
    to: list[str]


def _wanted_edits(step: Result) -> list[Changed | _Ending]:
    return [
        *step.changed,
        *(_Ending(title=title, to=["deleted"]) for title in step.removed),
        *(_Ending(title=title, to=["deleted", "done"]) for title in step.closed),
    ]


def _is_named(step: Result, task: Task) -> bool:
    return any(_names(wanted, task) for wanted in _wanted_edits(step))


def _names(wanted: Changed | _Ending, task: Task) -> bool:
    if isinstance(wanted, Changed) and wanted.was_in and not _is_one_of(wanted.was_in, task.list):
        return False
    return _has(task, "title", wanted.title)


def _is_one_of(names: list[str], name: str) -> bool:
    return any(same_text(one, name) for one in names)


def _is_added(wanted: Added, task: Task) -> bool:
    if wanted.verbatim and task.title not in wanted.title:
        return False
    given = {name: getattr(wanted, name) for name in _FIELDS}
    has_fields = all(_has(task, name, options) for name, options in given.items() if options)
    return has_fields and (not wanted.rota or sorted(wanted.rota) == sorted(task.rota))


def _is_edit(wanted: Changed | _Ending, edit: _Edit) -> bool:
    old, new = edit.old, edit.new
    if not _names(wanted, old):
        return False
    if isinstance(wanted, _Ending):
        return new is None or ("done" in wanted.to and new == old.model_copy(update={"done": True}))
    given = {name: getattr(wanted, name) for name in _FIELDS} | {"title": wanted.rename}
    if new is None or sorted(new.rota) != sorted(wanted.rota or old.rota):
        return False
    if any(isinstance(option, Words) for option in wanted.rename):
        del given["notes"]
    return all(
        _has(new, name, options) if options else getattr(new, name) == getattr(old, name)
        for name, options in given.items()
    )


def _has(task: Task, name: str, options: Sequence[str | Words | bool | None]) -> bool:
    stored = getattr(task, name)
    if not isinstance(stored, str):
        return stored in options
    comparisons: dict[str, Callable[[str], bool]] = {
        "due": lambda due: same_due(due, stored),
        "repeat": lambda rule: same_rule(rule, stored, datetime.fromisoformat(task.due or "")),
        "notes": lambda phrase: phrase == ANY or holds(stored, phrase),
    }
    fits = comparisons.get(name, lambda text: same_text(text, stored))
    return any(
        _has_words(task, option) if isinstance(option, Words) else fits(option)
        for option in options
        if isinstance(option, str | Words)
    )


def _has_words(task: Task, words: Words) -> bool:
    whole = f"{task.title} {task.notes or ''}"
    is_whole = all(any(holds(whole, one) for one in phrases) for phrases in words.holds)
    return is_whole and not any(holds(task.title, one) for one in chain(*words.omits))


def _reply_faults(step: Result, replies: list[Reply]) -> Iterator[str]:
    text = "\n".join(reply.reply for reply in replies)
    awaiting, language = replies[-1].awaiting, replies[0].language
    if not {awaiting, "?", *([ANY] if awaiting else [])} & set(step.awaiting):
        yield f"awaiting is {_shown(awaiting)}, not {_shown(step.awaiting)}"
    if step.language and language not in step.language:
        yield f"the language is {_shown(language)}, not {_shown(step.language)}"
    for phrases in step.mentions:
        if not any(holds(text, phrase) for phrase in phrases):
            yield f"the reply lacks {_shown(phrases)}"
    for phrases in step.omits:
        if any(holds(text, phrase) for phrase in phrases):
            yield f"the reply holds {_shown(phrases)}"


def _mismatches(
    verb: str, wanted: list[Wanted], found: list[Found], fits: Callable[[Wanted, Found], bool]
) -> Iterator[str]:
    """Pairs as many as can be paired, since one task may fit several expectations."""
    partner_of: dict[int, int] = {}

    def pair(wish: int, tried: set[int]) -> bool:
        for place, one in enumerate(found):
            if place not in tried and fits(wanted[wish], one):
                tried.add(place)
                if place not in partner_of or pair(partner_of[place], tried):
                    partner_of[place] = wish
                    return True
        return False

    for wish, one in enumerate(wanted):
        if not pair(wish, set()):
            yield f"did not {verb} {_shown(one)}"
    for place, extra in enumerate(found):
        if place not in partner_of:
            yield f"{_UNWANTED} {verb} {_shown(extra)}"


_BOOKKEEPING = ("id", "uid", "list_id", "added_by", "position", "aisle")


def _shown(value: object) -> str:
    match value:
        case _Edit(old, new):
            return f"{_shown(old)} to {_shown(new) if new else 'deleted'}"
        case BaseModel():
            given = [(name, one) for name, one in value if one and one not in ([None], "due")]
            told = [pair for pair in given if pair[0] not in _BOOKKEEPING]
            return "{" + ", ".join(f"{name}: {_shown(one)}" for name, one in told) + "}"
        case list():
            return " or ".join(map(_shown, value))
    return json.dumps(value, ensure_ascii=False)
