"""The labels that the model predicts, in the order of its outputs. See training/LABELS.md."""

from typing import get_args

from tasktalk.languages import Language as Language
from tasktalk.protocol import Awaiting as Awaiting

LANGUAGES: tuple[Language, ...] = get_args(Language)
QUESTIONS: tuple[Awaiting | None, ...] = (None, *get_args(Awaiting))

SPAN_KINDS = {
    "t": "title",
    "g": "target",
    "l": "list",
    "d": "destination",
    "w": "when",
    "o": "due",
    "a": "lead",
    "p": "priority",
    "n": "note",
    "r": "name",
    "k": "keep",
    "x": "dropped",
    "s": "state",
    "f": "field",
    "m": "another",
    "u": "person",
}

# Each action, with the kinds of span that it may carry.
ACTION_SPANS = {
    "add": "tlwapnmx",
    "shop": "tx",
    "offer": "tw",
    "also": "tol",
    "read": "glopsf",
    "count": "glops",
    "progress": "glops",
    "complete": "glokx",
    "reopen": "glo",
    "update": "glowapnrdfkx",
    "unset": "glf",
    "delete": "gloskpx",
    "lists": "",
    "list_create": "t",
    "list_rename": "lr",
    "list_clear": "lk",
    "list_delete": "l",
    "yes": "k",
    "no": "",
    "answer": "goltwp",
    "correct": "twlpx",
    "undo": "",
    "more": "",
    "again": "",
    "stop": "",
    "greet": "",
    "thanks": "",
    "bye": "",
    "help": "",
    "negated": "",
    "off_topic": "",
    "ask_first": "",
    "dont_ask": "",
    "snooze": "gw",
    "share": "lu",
    "unshare": "lu",
    "leave": "l",
    "invite": "",
    "transfer": "",
    "agents": "ut",
    "ask_agent": "ut",
    "agent_answer": "ut",
    "plan": "twr",
}
ACTIONS = tuple(ACTION_SPANS)

# B begins a span and I carries it on, straight away or after a gap.
TAGS = ("O", *(f"{edge}-{kind}" for kind in SPAN_KINDS for edge in "BI"))


def answer_kinds(awaiting: Awaiting | None) -> str:
    """The kinds of span that answer an open question; none if it takes no `answer`."""
    return {"choice": "gol", "detail": "tlwp"}.get(awaiting or "", "")
