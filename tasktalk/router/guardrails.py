"""Checks a language model's calls against the person's own message before anything acts on them.

A call that writes goes ahead, is marked `unsure` so that the person is asked first, or spoils the
whole answer. The embedded brain gives the second opinion: it is told which words are in a title,
but never sees one, so no title can give it orders.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import EnumType
from typing import Any, Literal, get_args, get_origin

from pydantic import ValidationError
from pydantic.json_schema import SkipJsonSchema

from tasktalk.expertise.references import points_at_a_list, read_reference
from tasktalk.expertise.registry import Experts
from tasktalk.protocol import Utterance
from tasktalk.router.understanding import Understanding
from tasktalk.services.text import list_names
from tasktalk.services.text.fuzzy import is_typo
from tasktalk.services.text.stems import stem, stems_of, words_of
from tasktalk.sessions.state import ExpertCall

MAX_CALLS = 10
TURN_LIMIT_SECS = 30
MIN_OWN_WORDS = 0.5
"""Of a phrase. With less the answer is dropped; with less than all, the person is asked."""

_ADD = "task.add"
_UPDATE = "task.update"
_OFF_TOPIC = "chat.off_topic"
_FRAGMENT = "confirmation.answer"
_CONSENTS = ("confirmation.yes", "confirmation.dont_ask")
_SAME_KIND = {
    "task.offer": _ADD,
    "task.move": _UPDATE,
    "confirmation.also": _FRAGMENT,
    "confirmation.correct": _FRAGMENT,
}
_UNCHECKED_CHOICES = ("query_text_agent.mode",)
"""It decides how long is waited, and not what is written."""
_DIGITS_MEET_LETTERS = re.compile(r"(?<=\d)(?=[^\W\d])")


class UntrustworthyError(Exception):
    """The model's answer can't be used. The message says why, and holds none of the answer."""


def check_calls(
    calls: list[ExpertCall], message: str, local: Understanding, experts: Experts
) -> list[ExpertCall]:
    if not calls:
        raise UntrustworthyError("it made no call")
    for call in calls:
        _drop_hidden_arguments(call, experts)
    opinion = _SecondOpinion(message, local, experts)
    for call in [call for call in calls if opinion.writes(call)]:
        if _kind(call) in _CONSENTS:
            call.unsure = opinion.doubts_consent(call, is_alone=len(calls) == 1)
        else:
            call.unsure = opinion.doubts_words(call) | opinion.doubts_action(call)
        if call.unsure and _kind(call) == _FRAGMENT:  # it is acted on with no further question
            raise UntrustworthyError("it gave an answer that the person may not have")
        call.unsure |= opinion.doubts_choices(call)
    return calls


def check_consent(
    calls: list[ExpertCall], said: Utterance, local: Understanding, experts: Experts
) -> None:
    """A model that writes the transcript could invent a yes, so the local recogniser must agree."""
    opinion = _SecondOpinion(said.text, local, experts)
    for call in calls:
        if _kind(call) in _CONSENTS:
            call.unsure |= opinion.doubts_consent(call, is_alone=len(calls) == 1) or said.doubtful


@dataclass(frozen=True)
class _SecondOpinion:
    """What the person said, and what the embedded brain made of it."""

    message: str
    local: Understanding
    experts: Experts

    def writes(self, call: ExpertCall) -> bool:
        if call.expert not in self.experts:
            raise UntrustworthyError("it called a tool that does not exist")
        expert = self.experts[call.expert]
        try:
            return not expert.only_reads(expert.request_model.model_validate(call.args))
        except ValidationError:
            raise UntrustworthyError("its arguments were not valid") from None

    def doubts_consent(self, call: ExpertCall, *, is_alone: bool) -> bool:
        heard = [one for one in self._alike(call) if not one.unsure]
        if any(one.args.get("keep") for one in heard) and not call.args.get("keep"):
            raise UntrustworthyError("it left out what the person wants to keep")
        if not heard and (self._is_sure_of_a_request or not is_alone):
            raise UntrustworthyError("it gave a consent that the person did not")
        return not heard

    def doubts_words(self, call: ExpertCall) -> bool:
        least = min(map(self._share_said, self._phrases(call)), default=1)
        if least < MIN_OWN_WORDS:
            raise UntrustworthyError("it would write with words that the person did not say")
        return least < 1

    def doubts_action(self, call: ExpertCall) -> bool:
        if alike := self._alike(call):
            return not _names_a_task(call) and all(map(_names_a_task, alike))
        if not any(self._phrases(call)):
            if self._is_sure_of_a_request:
                raise UntrustworthyError("it would make a change that the person did not ask for")
            return True
        readings = [one for one in self.local.calls if not one.unsure and _kind(one) != _OFF_TOPIC]
        if readings and not any(map(self.writes, readings)):
            return True
        if call.expert in ("task", "list") and _kind(call) != _ADD:
            return self.local.sure
        return False

    def doubts_choices(self, call: ExpertCall) -> bool:
        """Such as a priority. It has many wordings, so one that was not heard is only asked."""
        expert = self.experts[call.expert]
        fields = expert.request_model.model_fields
        request = expert.request_model.model_validate(call.args)
        given = request.model_dump(mode="json", exclude_defaults=True, exclude={"action"})
        readings = self._alike(call) or self.local.calls
        return not all(
            any(one.args.get(name) == value for one in readings)
            # The embedded brain was not trained on a plug-in's choices.
            or (not expert.is_built_in and self._share_said(str(value)) == 1)
            for name, value in given.items()
            if name in fields and _is_choice(fields[name].annotation)
            if f"{call.expert}.{name}" not in _UNCHECKED_CHOICES
        )

    @property
    def _is_sure_of_a_request(self) -> bool:
        """Off-topic is also what the embedded brain calls a wording that it does not know."""
        return self.local.sure and any(_kind(one) != _OFF_TOPIC for one in self.local.calls)

    def _alike(self, call: ExpertCall) -> list[ExpertCall]:
        """A corrected date ("no, at 9") comes to the same as an update that only gives it."""
        is_a_new_date = _kind(call) == _UPDATE and call.args.keys() - {"targets"} == {
            "action",
            "when",
        }

        def is_its_correction(one: ExpertCall) -> bool:
            is_bare = one.args.keys() == {"action", "when"} and one.args["action"] == "correct"
            return is_bare and call.args["when"] in one.args["when"] and not _names_a_task(call)

        return [
            one
            for one in self.local.calls
            if _kind(one) == _kind(call) or (is_a_new_date and is_its_correction(one))
        ]

    def _phrases(self, call: ExpertCall) -> Iterator[str]:
        """The arguments that should be the person's words."""
        fields = self.experts[call.expert].request_model.model_fields
        for name, value in call.args.items():
            if name in fields and _is_free_text(fields[name].annotation):
                phrases = map(str, value if isinstance(value, list) else [value])
                yield from (phrase for phrase in phrases if not _may_be_implied(name, phrase))

    def _share_said(self, phrase: str) -> float:
        said = {stem(word) for word in words_of(_DIGITS_MEET_LETTERS.sub(" ", self.message))}
        found = [
            word in said or any(is_typo(word, other) for other in said)
            for word in stems_of(_DIGITS_MEET_LETTERS.sub(" ", phrase))
        ]
        return sum(found) / len(found) if found else phrase in self.message


def _kind(call: ExpertCall) -> str:
    kind = f"{call.expert}.{call.args.get('action', '')}"
    return _SAME_KIND.get(kind, kind)


def _names_a_task(call: ExpertCall) -> bool:
    return any(read_reference(one).kind == "words" for one in call.args.get("targets", []))


def _is_free_text(annotation: Any) -> bool:
    return annotation is str or any(map(_is_free_text, get_args(annotation)))


def _drop_hidden_arguments(call: ExpertCall, experts: Experts) -> None:
    """Those left out of a tool's schema hold what our own code has settled."""
    fields = experts[call.expert].request_model.model_fields if call.expert in experts else {}
    for name, field in fields.items():
        if any(type(note) is SkipJsonSchema for note in field.metadata):
            call.args.pop(name, None)


def _is_choice(annotation: Any) -> bool:
    if annotation is bool or isinstance(annotation, EnumType) or get_origin(annotation) is Literal:
        return True
    return any(map(_is_choice, get_args(annotation)))


def _may_be_implied(name: str, phrase: str) -> bool:
    """Such as "it", "all" and the two standard lists."""
    if name == "list_name":
        return bool(list_names.family(phrase)) or points_at_a_list(phrase)
    return name == "targets" and read_reference(phrase).kind in ("one", "many", "all")
