"""Checks a language model's calls against the person's own message before anything acts on them."""

from collections.abc import Iterator

from pydantic import ValidationError

from tasktalk.expertise.references import points_at_a_list, read_reference
from tasktalk.expertise.registry import Experts
from tasktalk.router.brains.understanding import Understanding
from tasktalk.services import list_names
from tasktalk.services.likeness import is_typo
from tasktalk.services.words import stems_of
from tasktalk.sessions.state import Call

MAX_CALLS = 10
TURN_LIMIT_SECS = 30

_OWN_WORDS = (
    "titles",
    "targets",
    "words",
    "new_title",
    "new_name",
    "notes",
    "to_list",
    "list_name",
)
_CONSENTS = ("yes", "dont_ask")


class UntrustworthyError(Exception):
    """The model's answer can't be used. The message says why, and holds none of the answer."""


def vet(calls: list[Call], message: str, local: Understanding, experts: Experts) -> list[Call]:
    """`local` is the embedded brain's reading. It never sees a title, so no title can sway it."""
    if not calls:
        raise UntrustworthyError("it made no call")
    said = set(stems_of(message))
    local_actions = {call.args.get("action") for call in local.calls}
    local_writes = any(_writes(call, experts) for call in local.calls)
    for call in calls:
        if not _writes(call, experts):
            continue
        action = call.args.get("action")
        if action in _CONSENTS and action not in local_actions:
            raise UntrustworthyError("it gave a consent that the person did not")
        phrases = list(_phrases(call))
        if not all(_is_from(phrase, said) for phrase in phrases):
            raise UntrustworthyError("it would write with words that the person did not say")
        is_anchored = action in local_actions or (bool(phrases) and not local.sure)
        call.unsure = not is_anchored and not (phrases and local_writes and action == "add")
    return calls


def _writes(call: Call, experts: Experts) -> bool:
    if call.expert not in experts:
        raise UntrustworthyError("it called a tool that does not exist")
    expert = experts[call.expert]
    try:
        return not expert.only_reads(expert.request_model.model_validate(call.args))
    except ValidationError:
        raise UntrustworthyError("its arguments were not valid") from None


def _phrases(call: Call) -> Iterator[str]:
    """Those that name something. "It" and the two standard lists may be implied."""
    for name in _OWN_WORDS:
        value = call.args.get(name) or []
        for phrase in value if isinstance(value, list) else [value]:
            if name == "list_name" and (list_names.family(phrase) or points_at_a_list(phrase)):
                continue
            if name != "targets" or read_reference(phrase).kind == "words":
                yield str(phrase)


def _is_from(phrase: str, said: set[str]) -> bool:
    return all(
        word in said or any(is_typo(word, other) for other in said) for word in stems_of(phrase)
    )
