"""One turn's state as it goes through the agent: understanding, and then acting."""

import asyncio
import logging
import time
from contextvars import ContextVar
from dataclasses import replace
from typing import Literal

from google.adk.models.llm_request import LlmRequest
from sqlmodel import Session

from tasktalk.expertise.requests import ChatRequest, TaskRequest
from tasktalk.protocol import Json, Stage, Trace, Utterance
from tasktalk.router import interpreting
from tasktalk.router.acting import FAILED, Acted, Actor, Work, subjects
from tasktalk.router.brains.embedded.brain import EmbeddedBrain
from tasktalk.router.guardrails import MAX_CALLS, TURN_LIMIT_SECS
from tasktalk.router.interpreting.situation import Situation
from tasktalk.router.understanding import Context, Understander, Understanding
from tasktalk.services.shopping import products
from tasktalk.services.text.mentions import content_words
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.state import ExpertCall

log = logging.getLogger(__name__)
HEAD_START_SECS = 0.0002
"""For the brain's thread to reach native code, before ADK takes Python's lock for milliseconds."""
WIND_UP_DELAY_SECS = 0.002
"""For the reply to be sent, before ADK takes the event loop to end its run."""
current_run: ContextVar["AgentRun"] = ContextVar("current_run")


class AgentRun:
    """One turn's way through the agent. It writes nothing until `committed` is set."""

    def __init__(self, context: Context, brain: Understander, actor: Actor) -> None:
        self.context = context
        self.understood = asyncio.Event()
        self.committed = asyncio.Event()
        self.ends_in_text = False
        """For a runner that shows ADK's events. The Router takes the reply from `acting`."""
        self._time_limit: asyncio.Timeout | None = None
        self.acting: asyncio.Future[Acted] = asyncio.get_running_loop().create_future()
        self._brain = brain
        self._early: asyncio.Task[Understanding] | None = None
        self._actor = actor
        self._received: dict[int, ExpertCall] = {}

    async def read_ahead(self) -> None:
        """The embedded brain needs nothing from ADK, so its model runs while ADK sets up."""
        if isinstance(self._brain, EmbeddedBrain) and not self.context.said.doubtful:
            self._early = asyncio.create_task(self._brain.understand(self.context, None))
            self._early.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
            await asyncio.sleep(0)
            time.sleep(HEAD_START_SECS)  # noqa: ASYNC251 - the loop's timers take a millisecond or more

    @property
    def gist(self) -> Literal["whole", "partial", "stop", "other"]:
        first, last = self._reading.calls[0], self._reading.calls[-1]
        expert = self._actor.experts[last.expert]
        if last.unsure:
            return "other"
        if (chat := ChatRequest.of(first)) and chat.action == "stop":
            return "stop"
        if expert.is_whole(expert.request_in(last)):
            return "whole"
        return "other" if expert.name == "chat" else "partial"

    @property
    def additions(self) -> list[str]:
        return [title for call in self._reading.calls for title in _new_titles(call)]

    async def understand(self, request: LlmRequest) -> list[ExpertCall]:
        """Only reads. Whatever goes wrong becomes a call that tells the person so."""
        began = time.monotonic()
        try:
            async with asyncio.timeout(TURN_LIMIT_SECS) as self._time_limit:
                self._reading = await self._read(request)
        except TimeoutError:
            self._reading = _without_a_brain(FAILED.amended(notice="too_slow"), "chat.too_slow")
        except Exception:
            log.exception("A message could not be understood")
            self._reading = _without_a_brain(FAILED, "chat.failed")
        self._time_limit, self._understood_secs = None, time.monotonic() - began
        self.understood.set()
        await self.committed.wait()
        return self._reading.calls

    def time_out(self) -> None:
        if self._time_limit and not self._time_limit.expired():
            self._time_limit.reschedule(0)

    async def perform(self, place: int, call: ExpertCall) -> list[Json]:
        """ADK runs tools at once and in any order, so the last to arrive acts for all, in order."""
        self._received[place] = call
        if len(self._received) == len(self._reading.calls):
            calls = [self._received[place] for place in sorted(self._received)]
            try:
                self.acting.set_result(await self._actor.act(self._work(calls)))
            except Exception as error:
                self.acting.set_exception(error)
        results = (await self.acting).results_by_call
        if not self.ends_in_text:
            await asyncio.sleep(WIND_UP_DELAY_SECS)
        return results[place] if place < len(results) else []

    async def _read(self, request: LlmRequest) -> Understanding:
        said = self.context.said
        misheard = _without_a_brain(
            ChatRequest(action="unclear").call(), "the words may be misheard"
        )
        if said.doubtful and not said.wav:
            return misheard
        reading = await (self._early or self._brain.understand(self.context, request))
        if reading.transcript:
            said = replace(said, text=reading.transcript, doubtful=False)
            self.context = replace(self.context, said=said)
        elif said.doubtful:
            return misheard
        calls = reading.calls
        if not interpreting.is_plain(self.context, reading):
            calls = await self._actor.database.read(
                lambda session: self._interpret(reading, session)
            )
        if left := calls[MAX_CALLS:]:
            notice = FAILED.amended(notice="too_many_requests", words=subjects(left))
            calls = [*calls[:MAX_CALLS], notice]
        for call in calls:
            self._actor.experts[call.expert].request_in(call)
            if (said.unclear or said.guessed) and not reading.transcript:
                call.unsure |= _may_be_misheard(_new_titles(call), said)
        return replace(reading, calls=calls or [ChatRequest(action="stop").call()])

    def _interpret(self, reading: Understanding, session: Session) -> list[ExpertCall]:
        context, said = self.context, self.context.said
        scope = Scope(session, said.user_id, timezone=said.timezone, now=said.sent_at)
        page_size = self._actor.formatters[said.style].page_size
        now = Situation(
            scope, self._actor.experts, said.text, context.said_at, context.state, page_size
        )
        return interpreting.interpret(now, reading)

    def _work(self, calls: list[ExpertCall]) -> Work:
        reading, secs = self._reading, self._understood_secs
        shown = {"calls": [{"expert": call.expert, **call.args} for call in calls]}
        stage = Stage(
            name="understood", reason=reading.reason, value=shown, ms=round(1000 * secs, 2)
        )
        trace = Trace(brain=reading.brain, model_calls=reading.model_calls, stages=[stage])
        deadline = time.monotonic() + TURN_LIMIT_SECS - secs
        return Work(self.context, calls, reading.language, trace, deadline)


def _new_titles(call: ExpertCall) -> list[str]:
    request = TaskRequest.of(call)
    return request.titles if request and request.action == "add" else []


def _may_be_misheard(titles: list[str], said: Utterance) -> bool:
    """A misheard word is seldom a product's name. A guessed one may have been an item itself."""
    unclear = set(content_words(" ".join(said.unclear)))
    is_guessed = bool(titles and content_words(" ".join(said.guessed)))
    others = (title for title in titles if not products.is_named(title))
    return is_guessed or any(unclear.intersection(content_words(title)) for title in others)


def _without_a_brain(call: ExpertCall, reason: str) -> Understanding:
    return Understanding(calls=[call], reason=reason, model_calls=0)
