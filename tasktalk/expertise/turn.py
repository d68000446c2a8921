"""One turn's acting: runs its calls in order, and gathers results and the question to ask."""

import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Literal, NoReturn

from tasktalk.expertise.base import Expert, PlugInResult, Request, Result
from tasktalk.expertise.guard import CallEnds, act_guarded, rehearse
from tasktalk.protocol import Awaiting, Json, Stage
from tasktalk.services.meaning import Meanings
from tasktalk.services.scope import Scope
from tasktalk.sessions.state import Call, Focus, Question, State
from tasktalk.storage.tables import TaskRow

MAX_ITEMS = 500


class _Asking(CallEnds):
    """Ends a call at the point where it needs an answer."""

    def __init__(self, question: Question, prompt: Json) -> None:
        self.question = question
        self.prompt = prompt


class _Stopping(CallEnds):
    """Ends a call that can't go on."""


@dataclass
class Turn:
    """What an expert may know: the user and their clock, and what is being talked about."""

    scope: Scope
    experts: Mapping[str, Expert[Any]]
    conversation_id: str
    before: State
    meanings: Meanings
    said_at: datetime
    page_size: int
    """How many tasks the channel can show or say at once."""
    word: Callable[[list[Json]], str]
    failed_calls: Sequence[Call] = ()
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
        self._calls: list[Call] = []
        self._stage_began = time.perf_counter()

    @property
    def call(self) -> Call:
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

    def run(self, call: Call) -> None:
        """Has the call's expert act on it. An expert may hand work on to another this way."""
        call, expert = call.model_copy(deep=True), self.experts.get(call.expert)
        self._calls.append(call)
        try:
            if expert is None:  # a question can outlive the plug-in that asked it
                self.tell(PlugInResult(outcome="plug_in.gone", plug_in=call.expert))
            elif expert.is_built_in:
                expert.act(expert.request_in(call), self)
            else:
                act_guarded(expert, self)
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
        self.focus.change_id = None

    def talk_about(self, rows: Sequence[TaskRow], *, shown: bool = False) -> None:
        self.focus.task_ids = [row.id for row in rows]
        if shown:
            self.focus.shown_ids = list(self.focus.task_ids)
        if rows and all(row.list_id != self.focus.list_id for row in rows):
            self.focus.list_id = None

    def _raise(self, kind: Awaiting, call: Call, prompt: Result, **details: Any) -> NoReturn:
        question = Question(kind=kind, calls=[call], said_at=self.said_at, **details)
        raise _Asking(question, self._wordable(prompt))

    def _wordable(self, result: Result) -> Json:
        data = result.model_dump(mode="json")
        expert = self.experts.get(self.call.expert) if self._calls else None
        if expert and not expert.is_built_in:
            rehearse(expert, data, self)
        return data

    def _ask(self, call: Call, asking: _Asking) -> None:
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

    def _put_off(self, call: Call) -> None:
        assert self.asked
        self.asked.later.append(call)
        self.results.append({"outcome": "confirmation.later"})
        self.note("checked", "waits for the open question to be answered")
