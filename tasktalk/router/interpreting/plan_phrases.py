"""Ways of speaking about a plan that no brain has a label for."""

import re

from tasktalk import languages
from tasktalk.expertise.plan.models import Change
from tasktalk.services.text.stems import GLUE, vocabulary, words_of

PLAN = vocabulary("plans.plan")
_IDLE = GLUE | vocabulary("plans.idle")
_IT = vocabulary("references.one") - {"one", "ones", "same"}
_SHOWING = vocabulary("plans.showing")
_APPLYING = vocabulary("plans.applying")
_DROPPING = vocabulary("plans.dropping")
LEAVING_OUT = _DROPPING | vocabulary("plans.leaving_out")
_ON_THE_PLAN = re.compile(languages.any_of("plans.on_the_plan"))
_NAMING = re.compile(
    r"(?i)(?:(?:yes|no|ok|okay|and|but|please),? )*(?:call|name|rename) (?:it|the plan|the list)"
    r"(?: to| as)? (?P<name>.+?)(?: instead)?[.!]*(?P<rest>(?:,| (?:and|but|then) (?=\w+ \w)).*)?"
)
_ITS_NAME, _PUT = languages.any_of("plans.its_name"), languages.any_of("plans.put")
_NAMING_IN_URDU = re.compile(rf"(?i){_ITS_NAME} (?P<name>.+?) {_PUT}\w*(?: \w+)?[.!۔]*")
_NOT_NEEDED = re.compile(
    r"(?:skip|lose|without|leave out|dont (?:add|include)|(?:i|we) already have) (?P<item>.+)"
)
_REPLACING = re.compile(
    r"(?i)(?:replace|swap) (?P<old>.+?) (?:with|for) (?:an? )?(?P<new>.+?)[.!]*"
)


def mentions_a_plan(message: str) -> bool:
    return not PLAN.isdisjoint(words_of(message))


def command(message: str, *, is_shown: bool = False) -> str | None:
    """What a message that names nothing but "the plan", or "it" if that is shown, wants done."""
    words, names = words_of(message), PLAN | _IT if is_shown else PLAN
    rest = set(words) - names - _IDLE
    if names.isdisjoint(words) or not rest:
        return None
    commands = {"show": _SHOWING, "apply": _APPLYING, "drop": _DROPPING}
    return next((name for name, known in commands.items() if rest <= known), None)


def is_on_the_plan(message: str) -> bool:
    return bool(_ON_THE_PLAN.search(" ".join(words_of(message))))


def fixed_changes(message: str) -> list[Change]:
    """Those of a message that a brain would misread: "call it" is like a phone call to make."""
    text = " ".join(message.split())
    if named := _NAMING.fullmatch(text):
        unread = [Change(kind="unclear")] if named["rest"] else []
        return [Change(kind="rename", words=named["name"]), *unread]
    if named := _NAMING_IN_URDU.fullmatch(text):
        return [Change(kind="rename", words=named["name"])]
    if swapped := _REPLACING.fullmatch(text):
        return [Change(kind="edit", words=swapped["old"], new_title=swapped["new"])]
    if not_needed := _NOT_NEEDED.fullmatch(" ".join(words_of(text))):
        return [Change(kind="remove", words=not_needed["item"])]
    return []


def bare(words: str) -> str:
    """A brain may leave "without" or "drop" in the words for an item."""
    return " ".join(word for word in words_of(words) if word not in LEAVING_OUT) or words
