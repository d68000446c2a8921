"""What people call a spreadsheet's columns, and the words that they put in them."""

import re
import unicodedata

from tasktalk.services.tasks.models import Priority


def _names(text: str) -> tuple[str, ...]:
    return tuple(text.split())


TITLES = _names(
    "title tasktitle taskname task tasks todo todos todoitem actionitem subject summary content "
    "item items action activity chore reminder what name taskdescription description text "
    "kaam کام عنوان aufgabe titel tâche titre tarea título"
)
FIELDS = {
    "title": TITLES,
    "list": _names("list listname tasklist project projectname folder category فہرست liste"),
    "done": _names("done isdone completed iscompleted complete finished checked status state"),
    "done_at": _names(
        "doneat doneon completedat completedon completeddate datecompleted completiondate "
        "completedtime"
    ),
    "notes": _names("notes note description details content body comments comment remarks نوٹ"),
    "priority": _names("priority prio importance ترجیح priorität priorité prioridad"),
    "due": _names(
        "due duedate dueon dueat dueby datedue duedatetime deadline targetdate when date enddate "
        "tareekh تاریخ fällig datum échéance fecha"
    ),
    "time": _names("duetime time وقت"),
    "repeat": _names("repeat repeats recurrence recurring rrule frequency"),
    "labels": _names("labels label tags tag categories"),
    "context": _names("context"),
    "parent": _names("parent parenttask parentid subtaskof"),
    "has_reminder": _names("reminderonoff"),
    "reminder": _names("reminderdate"),
    "reminder_time": _names("remindertime"),
    "timezone": _names("timezone"),
}
"""Each field's names, the likeliest first."""

_KNOWN = {name for names in FIELDS.values() for name in names} | {"type", "indent"}

DONE = _names(
    "1 x y yes true done complete completed finished closed resolved ✓ ✔ ☑ ✅ [x] 100% ہاں"
)
OPEN = _names(
    "0 n no false open todo new pending notdone notstarted incomplete needsaction active - ☐ [] "
    "0% نہیں"
)
UNDER_WAY = _names(
    "inprogress started doing waiting blocked onhold deferred waitingonsomeoneelse "
    "nextaction planning delegated hold postponed someday reference"
)
NOTHING = _names("- – — na none no never null false")
PRIORITIES: dict[str, Priority | None] = {
    **dict.fromkeys(_names("high h highest urgent critical important a p1 1 !!!"), "high"),
    **dict.fromkeys(_names("medium med m normal b p2 2 !!"), "medium"),
    **dict.fromkeys(_names("low l lowest c p3 3 !"), "low"),
    **dict.fromkeys((*NOTHING, "p4", "4", "0"), None),
}
TOODLEDO_PRIORITIES: dict[str, Priority | None] = {
    **dict.fromkeys(_names("3 3top top 2 2high high"), "high"),
    **dict.fromkeys(_names("1 1medium medium"), "medium"),
    **dict.fromkeys(_names("-1 -1negative negative"), "low"),
    **dict.fromkeys(_names("0 0low low"), None),  # which is what a task has until it is set
}


def is_toodledo(keys: list[str]) -> bool:
    return {"task", "folder", "context"} <= set(keys) and not {"goal", "star"}.isdisjoint(keys)


def is_outlook(keys: list[str]) -> bool:
    return {"subject", "reminderonoff"} <= set(keys)


def key_of(name: str) -> str:
    """A column's name without case, punctuation or a hint in brackets."""
    return re.sub(r"\(.*|[\W_]", "", _folded(name))


def word_of(cell: str) -> str:
    word = re.sub(r"[\s_/\ufe0f]|(?<=\w)-|(?<=\d)([.,]0+(e\+0+)?|e\+0+)$", "", _folded(cell))
    return word.removesuffix(".").removesuffix("priority")


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text[:100]).casefold()


def is_known(key: str) -> bool:
    return key in _KNOWN


def columns_of(keys: list[str]) -> dict[str, int]:
    """The column for each field. No column serves two."""
    columns: dict[str, int] = {}
    for field, names in FIELDS.items():
        for column in (keys.index(name) for name in names if name in keys):
            if column not in columns.values():
                columns.setdefault(field, column)
    return columns
