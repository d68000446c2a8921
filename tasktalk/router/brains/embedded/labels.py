"""The labels that the model predicts, in the order of its outputs. See training/LABELS.md."""

from typing import Literal, get_args

from tasktalk.languages import Language as Language

LANGUAGES: tuple[Language, ...] = get_args(Language)

Asked = Literal["confirmation", "choice", "detail", "date"]
QUESTIONS: tuple[Asked | None, ...] = (None, *get_args(Asked))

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
    "h": "anchor",
    "e": "until",
    "y": "amount",
    "q": "rota",
    "b": "parent",
    "c": "label",
}

# Each action, with the kinds of span that it may carry.
ACTION_SPANS = {
    "add": "tlwhapnmxuqbc",
    "shop": "tnx",
    "offer": "tw",
    "also": "tolu",
    "read": "glohpsfubc",
    "count": "glopsuc",
    "progress": "glopsuc",
    "complete": "glokxmc",
    "reopen": "glo",
    "update": "glowheapnrydfkxuqbc",
    "unset": "glfcu",
    "delete": "gloskpxc",
    "lists": "",
    "list_create": "t",
    "list_rename": "lr",
    "list_clear": "lk",
    "list_delete": "l",
    "yes": "k",
    "no": "",
    "answer": "goltwp",
    "correct": "twlpxuy",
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
    "my_day": "u",
    "to_buy": "",
    "history": "glou",
    "skip": "go",
    "pause": "gw",
    "timer": "tw",
    "time_left": "g",
    "list_copy": "lr",
    "list_reset": "lk",
    "list_add_to": "ld",
    "unsupported": "",
}
ACTIONS = tuple(ACTION_SPANS)

# B begins a span and I carries it on, straight away or after a gap.
TAGS = ("O", *(f"{edge}-{kind}" for kind in SPAN_KINDS for edge in "BI"))


def answer_kinds(asked: Asked | None) -> str:
    """The kinds of span that answer an open question; none if it takes no `answer`."""
    return {"choice": "gol", "detail": "tlwp", "date": "w"}.get(asked or "", "")
