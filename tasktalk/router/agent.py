"""The Router as an ADK agent: one model call, then each function call to its expert's tool."""

import asyncio
import logging
import time
from collections.abc import AsyncGenerator
from contextvars import ContextVar
from dataclasses import replace
from functools import cache
from typing import Any, Literal, cast

from google.adk.agents import LlmAgent
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai import types
from pydantic import BaseModel
from sqlmodel import Session

from tasktalk.errors import Refusal
from tasktalk.expertise.registry import Experts
from tasktalk.expertise.requests import ChatRequest, TaskRequest
from tasktalk.expertise.turn import Expert
from tasktalk.protocol import Json, Stage, Trace
from tasktalk.router import interpreting, prompt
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

HEAD_START_SECS = 0.001
"""For the brain's thread to reach native code, before ADK takes Python's lock for milliseconds."""
SETTLED = "_settled"
"""A function call's argument for what the Router has settled, such as that the brain is unsure."""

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
            await asyncio.sleep(HEAD_START_SECS)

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
            if said.unclear and not reading.transcript:
                call.unsure |= any(_may_be_misheard(one, said.unclear) for one in _new_titles(call))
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


class RouterModel(BaseLlm):
    """First gives the turn's function calls; once they have run, the templated reply."""

    model: str = "tasktalk"

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        run = current_run.get()
        if run.acting.done():
            failure = run.acting.exception()
            yield _response(_said("model", str(failure or run.acting.result().reply.reply)))
            return
        said = run.context.said
        llm_request.contents = [
            _said(role, text)
            for exchange in run.context.history
            for role, text in zip(("user", "model"), exchange, strict=True)
        ]
        llm_request.contents.append(_said("user", said.text, said.wav))
        calls = await run.understand(llm_request)
        parts = [_function_call(place, call) for place, call in enumerate(calls)]
        yield _response(types.Content(role="model", parts=parts))


def _response(content: types.Content) -> LlmResponse:
    """Without a count of tokens, ADK logs a warning on every turn."""
    no_tokens = types.GenerateContentResponseUsageMetadata(
        prompt_token_count=0, candidates_token_count=0
    )
    return LlmResponse(content=content, usage_metadata=no_tokens)


class ExpertTool(BaseTool):
    def __init__(self, expert: Expert[Any]) -> None:
        super().__init__(name=expert.name, description=expert.description)
        self._declaration = types.FunctionDeclaration(
            name=expert.name,
            description=expert.description,
            parameters_json_schema=_flat_schema(cast(type, expert.request_model)),
        )

    def _get_declaration(self) -> types.FunctionDeclaration:
        return self._declaration

    async def run_async(self, *, args: Json, tool_context: ToolContext) -> Json:
        own = {name: value for name, value in args.items() if name != SETTLED}
        call = ExpertCall(expert=self.name, args=own, **args.get(SETTLED, {}))
        run = current_run.get()
        tool_context.actions.skip_summarization = not run.ends_in_text
        try:
            place = int(tool_context.function_call_id or 0)
            return {"results": await run.perform(place, call)}
        except Refusal as refusal:
            return {"error": str(refusal)}


def build_agent(experts: Experts) -> LlmAgent:
    def instruction(_: object) -> str:
        context = current_run.get().context
        return prompt.instruction(context.said.style, context.state.awaiting)

    return LlmAgent(
        name="router",
        description="Keeps a person's tasks and lists by conversation.",
        model=RouterModel(),
        instruction=instruction,
        include_contents="none",
        tools=[ExpertTool(expert) for expert in experts.values()],
    )


def _new_titles(call: ExpertCall) -> list[str]:
    request = TaskRequest.of(call)
    return request.titles if request and request.action == "add" else []


def _may_be_misheard(title: str, unclear: tuple[str, ...]) -> bool:
    """A misheard word is seldom a product's name."""
    is_unclear = not set(content_words(" ".join(unclear))).isdisjoint(content_words(title))
    return is_unclear and not products.is_named(title)


def _without_a_brain(call: ExpertCall, reason: str) -> Understanding:
    return Understanding(calls=[call], reason=reason, model_calls=0)


def _function_call(place: int, call: ExpertCall) -> types.Part:
    settled = call.model_dump(mode="json", exclude={"expert", "args"}, exclude_defaults=True)
    args = call.args | {SETTLED: settled} if settled else call.args
    return types.Part(function_call=types.FunctionCall(id=str(place), name=call.expert, args=args))


def _said(role: str, text: str, wav: bytes | None = None) -> types.Content:
    sound = [types.Part.from_bytes(data=wav, mime_type="audio/wav")] if wav else []
    return types.Content(role=role, parts=[types.Part(text=text), *sound])


@cache
def _flat_schema(model: type[BaseModel]) -> Json:
    """Without the unions and bookkeeping that some models stumble on."""
    schema, properties = model.model_json_schema(), {}
    for name, field in schema["properties"].items():
        options = [one for one in field.get("anyOf", []) if one.get("type") != "null"]
        merged = field | (options[0] if len(options) == 1 else {})
        kept = ("type", "enum", "description", *(() if len(options) == 1 else ("anyOf",)))
        properties[name] = {key: merged[key] for key in kept if key in merged}
        if "items" in merged:
            properties[name]["items"] = {"type": merged["items"].get("type", "string")}
    return {"type": "object", "properties": properties, "required": schema.get("required", [])}
