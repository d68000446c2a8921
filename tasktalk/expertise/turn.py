"""An expert, and the turn that it acts in: its calls, their results and the question to ask."""

import logging
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from types import MappingProxyType
from typing import Any, ClassVar, Generic, Literal, NoReturn, TypeVar

from tasktalk.expertise.base import PlugInResult, Request, Result
from tasktalk.protocol import Awaiting, Json, Language, Stage
from tasktalk.services.text.embeddings import Meanings
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.state import ExpertCall, Focus, Question, State
from tasktalk.storage.tables import TaskRow

log = logging.getLogger(__name__)

MAX_ITEMS = 500


class CallEnds(BaseException):
    """Not an Exception, so that a plug-in's `except Exception` can't swallow a question."""


class PlugInError(Exception):
    """A plug-in failed. The transaction is rolled back, and run again without its call."""

    def __init__(self, call: ExpertCall) -> None:
        self.call = call


class _Asking(CallEnds):
    """Ends a call at the point where it needs an answer."""

    def __init__(self, question: Question, prompt: Json) -> None:
        self.question = question
        self.prompt = prompt


class _Stopping(CallEnds):
    """Ends a call that can't go on."""


@dataclass
class ActingTurn:
    """What an expert may know: the user and their clock, and what is being talked about."""

    scope: Scope
    experts: Mapping[str, "Expert[Any]"]
    conversation_id: str
    before: State
    meanings: Meanings
    said_at: datetime
    page_size: int
    """How many tasks the channel can show or say at once."""
    word: Callable[[list[Json]], str]
    guard: Callable[["Expert[Any]", "ActingTurn"], None]
    """Runs a plug-in's expert."""
    failed_calls: Sequence[ExpertCall] = ()
    """Plug-ins' calls that failed in an earlier try at this turn."""

    memory: Json = field(default_factory=dict)
    """What the acting plug-in keeps for this user. It is saved if `act` returns."""
    results: list[Json] = field(default_factory=list)
    stages: list[Stage] = field(default_factory=list)
    added_ids: list[int] = field(default_factory=list)
    asked: Question | None = None
    items_left: int = MAX_ITEMS

    def __post_init__(self) -> None:
        self.focus: Focus = self.before.focus.model_copy(deep=True)
        self._question = self.before.open_question
        self._calls: list[ExpertCall] = []
        self._stage_began = time.perf_counter()

    @property
    def call(self) -> ExpertCall:
        return self._calls[-1]

    @property
    def now(self) -> datetime:
        said_at = self.call.said_at
        return said_at.astimezone(self.scope.zone) if said_at else self.scope.now

    @property
    def question(self) -> Question | None:
        """The one that was open before this turn. One asked in this turn can't be answered yet."""
        return self._question

    def take_question(self) -> Question | None:
        question, self._question = self._question, None
        return question

    def run(self, call: ExpertCall) -> None:
        """Has the call's expert act on it. An expert may hand work on to another this way."""
        call, expert = call.model_copy(deep=True), self.experts.get(call.expert)
        self._calls.append(call)
        try:
            if expert is None:  # a question can outlive the plug-in that asked it
                self.tell(PlugInResult(outcome="plug_in.gone", plug_in=call.expert))
            elif expert.is_built_in:
                expert.act(expert.request_in(call), self)
            else:
                self.guard(expert, self)
        except _Asking as asking:
            self._ask(call, asking)
        except _Stopping:
            pass
        finally:
            self._calls.pop()

    def revise(self, request: Request, **fields: object) -> None:
        """Changes the request, and with it the call that a question would replay."""
        for name, value in fields.items():
            setattr(request, name, value)
        self._calls[-1].args |= request.model_dump(mode="json", include=set(fields))

    def tell(self, result: Result) -> None:
        self.results.append(self._wordable(result))
        self.note("applied", result.outcome)

    def say_again(self) -> None:
        """Repeats the last reply, with its question if that is still open."""
        question = self.take_question()
        try:
            self.word(self.before.results)
        except KeyError:  # the templates have gone with their plug-in
            self.stop(Result(outcome="plug_in.unrepeatable"))
        if question and self.asked is None:
            # The last reply may have been only "I didn't catch that", with the question left open.
            heard = question.heard or any("asks" in said for said in self.before.results)
            self.asked = question.model_copy(update={"heard": heard, "said_at": self.said_at})
        self.results += [said for said in self.before.results if question or "asks" not in said]

    def stop(self, why: Result | None) -> NoReturn:
        """Ends a call that can't be carried out, and tells why unless that is told already."""
        if why:
            self.tell(why)
        raise _Stopping

    def note(self, name: Literal["resolved", "checked", "applied"], why: str, **value: Any) -> None:
        began, self._stage_began = self._stage_began, time.perf_counter()
        ms = round(1000 * (self._stage_began - began), 2)
        self.stages.append(Stage(name=name, reason=why, value=value, ms=ms))

    def confirm(self, prompt: Result, touching: Sequence[TaskRow] = ()) -> None:
        """Returns only if the person has said yes to this call, for these tasks as they are now."""
        named = {row.id: row.version for row in touching}
        if self.call.approved and self.call.named == named:
            self.note("checked", "the person has agreed")
            return
        if self.call.approved:
            self.tell(Result(outcome="confirmation.changed_since"))
        update = {"named": named, "approved": False, "said_at": self.now}
        self._raise("confirmation", self.call.model_copy(update=update), prompt)

    def need(self, argument: str, prompt: Result) -> NoReturn:
        """Asks for a missing argument. The call runs again with the answer in its place."""
        if argument not in self.experts[self.call.expert].request_model.model_fields:
            raise ValueError(f"The request has no field {argument}.")
        call = self.call.model_copy(update={"named": None, "approved": False})
        self._raise("detail", call, prompt, slot=argument)

    def choose(self, words: str, options: Sequence[TaskRow], prompt: Result) -> NoReturn:
        self._raise("choice", self.call, prompt, slot=words, options=[row.id for row in options])

    def wait_if_asking_about(self, rows: Sequence[TaskRow]) -> None:
        """Puts the call off until the answer, if this turn's question is about any of these."""
        calls = self.asked.calls if self.asked else []
        if any(row.id in (call.named or {}) for call in calls for row in rows):
            self._put_off(self.call)
            raise _Stopping

    def begin_request(self) -> None:
        """Makes this call the one that "and X too" and "no, Y" lean on."""
        self.focus.last_call = self.call.amended()
        self.focus.change_id = self.focus.day = None

    def talk_about(self, rows: Sequence[TaskRow], *, shown: bool = False) -> None:
        self.focus.task_ids = [row.id for row in rows]
        if shown:
            self.focus.shown_ids = list(self.focus.task_ids)
        if rows and all(row.list_id != self.focus.list_id for row in rows):
            self.focus.list_id = None

    def _raise(self, kind: Awaiting, call: ExpertCall, prompt: Result, **details: Any) -> NoReturn:
        question = Question(kind=kind, calls=[call], said_at=self.said_at, **details)
        raise _Asking(question, self._wordable(prompt))

    def _wordable(self, result: Result) -> Json:
        data = result.model_dump(mode="json")
        expert = self.experts.get(self.call.expert) if self._calls else None
        if expert and not expert.is_built_in:
            try:  # a result that can't be worded fails its own call, and not the whole reply
                self.word([data])
            except Exception as error:
                cause = type(error).__name__
                log.error("The expert %s can't word %s: %s", expert.name, result.outcome, cause)
                raise PlugInError(self.call) from None
        return data

    def _ask(self, call: ExpertCall, asking: _Asking) -> None:
        """One question is open at a time, but several confirmations make one."""
        if self.asked is None:
            self.asked = asking.question
        elif self.asked.kind == asking.question.kind == "confirmation":
            self.asked.calls += asking.question.calls
        else:
            self._put_off(call)
            return
        self.results.append(asking.prompt | {"asks": self.asked.kind})
        self.note("checked", f"asks first: {asking.prompt['outcome']}")

    def _put_off(self, call: ExpertCall) -> None:
        assert self.asked
        self.asked.later.append(call)
        self.results.append({"outcome": "confirmation.later"})
        self.note("checked", "waits for the open question to be answered")


R = TypeVar("R", bound=Request)


class Expert(ABC, Generic[R]):
    name: ClassVar[str]
    description: ClassVar[str]
    request_model: type[R]
    examples: ClassVar[Sequence[str]] = ()
    """Sentences that route to it on the embedded brain, with arguments as `[field words]`."""
    templates: ClassVar[Mapping[Language, Mapping[str, str]]] = MappingProxyType({})
    """Wording by language and outcome. English stands in for a missing language."""
    is_built_in = False
    """Any other runs under `guard`: it is asked about first, and may fail on its own."""

    @abstractmethod
    def act(self, request: R, turn: ActingTurn) -> None:
        """Runs inside the turn's transaction. It asks what it must before it writes anything."""

    def request_in(self, call: ExpertCall) -> R:
        return self.request_model.model_validate(call.args)

    def only_reads(self, request: R) -> bool:
        return False

    def destroys(self, request: R) -> bool:
        """Whether the person must say yes before `act` is called."""
        return False

    def confirmation(self, request: R) -> Result:
        """The question before a request that destroys, or a write that the brain is unsure of."""
        given = request.model_dump(mode="json", exclude_unset=True).values()
        parts = [part for one in given for part in (one if isinstance(one, list) else [one])]
        said = ", ".join(map(str, parts)) or self.name
        return PlugInResult(outcome="plug_in.confirm", plug_in=self.name, request=said)

    def is_whole(self, request: R) -> bool:
        """Whether nothing is missing, so that a spoken turn may end without waiting for more."""
        return True
