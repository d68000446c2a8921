"""The Router: what every channel talks to."""

import asyncio
import logging
from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import dataclass, field
from functools import partial
from typing import Any, Literal

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.run_config import RunConfig
from google.adk.runners import Runner
from google.adk.telemetry.context import TelemetryConfig
from google.genai import types
from sqlmodel import Session

from tasktalk import clock
from tasktalk.errors import Invalid, Refusal
from tasktalk.protocol import MAX_MESSAGE_CHARS, Cues, Draft, Language, Reply, Style, Utterance
from tasktalk.router import refusals
from tasktalk.router.account import read_account
from tasktalk.router.acting import Actor, awaited_in, receipt_for
from tasktalk.router.agent import UnkeptSessions, build_agent
from tasktalk.router.agent_run import AgentRun, current_run
from tasktalk.router.announcer import Announcer
from tasktalk.router.brains.embedded.brain import EmbeddedBrain
from tasktalk.router.understanding import Context, Understander
from tasktalk.router.waiting import Wait
from tasktalk.services.accounts import Accounts
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import search
from tasktalk.services.tasks.models import MAX_ID_CHARS, known_zone, storable
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.conversations import Conversation
from tasktalk.sessions.state import Focus
from tasktalk.storage.tables import ExchangeRow

log = logging.getLogger(__name__)

APP = "tasktalk"
CUE_TITLES = 20
LAST_TURN_SECS = 4
"""How long a brain may still take once the server is stopping."""


RUN_CONFIG = RunConfig(telemetry=TelemetryConfig(genai_semconv_stability_opt_in="stable"))
"""Otherwise ADK serialises every tool's schema for a trace on each turn, even with no tracer."""


@dataclass(frozen=True)
class _Understood:
    run: AgentRun
    task: asyncio.Task[None]

    @property
    def transcript(self) -> str:
        return self.run.context.said.text

    @property
    def gist(self) -> Literal["whole", "partial", "stop", "other"]:
        return self.run.gist

    @property
    def additions(self) -> list[str]:
        return self.run.additions

    async def commit(self) -> Reply:
        self.run.committed.set()
        # The reply does not wait for ADK to wind up its run.
        ends: list[asyncio.Future[Any]] = [self.run.acting, self.task]
        await asyncio.wait(ends, return_when=asyncio.FIRST_COMPLETED)
        if not self.run.acting.done():
            self.task.result()
        return self.run.acting.result().reply

    def discard(self) -> None:
        if not self.run.committed.is_set():
            self.task.cancel()


@dataclass(frozen=True)
class _Answered:
    """A repeat of a `request_id`."""

    transcript: str
    reply: Reply
    gist: Literal["other"] = "other"
    additions: list[str] = field(default_factory=list)

    async def commit(self) -> Reply:
        return self.reply

    def discard(self) -> None:
        pass


class Router:
    def __init__(self, brain: Understander, actor: Actor, announcer: Announcer) -> None:
        self._announcer = announcer
        self._brain = brain
        self._actor = actor
        self._database = actor.database
        self._runs: dict[asyncio.Task[None], AgentRun] = {}
        self._stopping = asyncio.Event()
        self._runner = Runner(
            app_name=APP,
            agent=build_agent(actor.experts),
            session_service=UnkeptSessions(),
            auto_create_session=True,
        )

    async def respond(self, utterance: Utterance) -> Reply:
        return await (await self.understand(utterance)).commit()

    async def see_through(self, utterance: Utterance, reply: Reply) -> AsyncGenerator[Reply, None]:
        if asked := awaited_in(reply):
            wait = Wait(self._actor, utterance, reply, asked)
            async with aclosing(wait.replies(self._stopping)) as replies:
                async for grown in replies:
                    yield grown

    async def admit(self, utterance: Utterance) -> None:
        def check(session: Session) -> None:
            scope = Scope(session, utterance.user_id)
            if self._earlier_reply(scope, utterance) is None:
                Conversation(scope, utterance.conversation_id)

        _check(utterance.text, utterance.timezone, utterance.conversation_id, utterance.request_id)
        await self._database.read(check)

    async def word_refusal(
        self, refusal: Refusal, said: Utterance, otherwise: Language = "en"
    ) -> str:
        return await refusals.word(self._database, refusal, said, otherwise)

    async def understand(self, utterance: Utterance) -> Draft:
        context = await self._admitted(utterance)
        if isinstance(context, Reply):
            return _Answered(utterance.text, context)
        run = AgentRun(context, self._brain, self._actor)
        self._runs[task := asyncio.create_task(self._run_agent(run))] = run
        task.add_done_callback(self._runs.pop)
        task.add_done_callback(lambda _: run.understood.set())
        if self._stopping.is_set():
            asyncio.get_running_loop().call_later(LAST_TURN_SECS, run.time_out)
        try:
            await run.understood.wait()
        except asyncio.CancelledError:
            task.cancel()
            raise
        return _Understood(run, task)

    def wind_down(self) -> None:
        """Every open turn gets an answer soon, and none waits any longer for an agent."""
        self._stopping.set()
        for run in self._runs.values():
            asyncio.get_running_loop().call_later(LAST_TURN_SECS, run.time_out)

    async def close(self) -> None:
        if ending := [task for task, run in self._runs.items() if run.acting.done()]:
            await asyncio.wait(ending)

    async def warm_up(self, user_id: str) -> None:
        """ADK and the brain load much on their first turn. This one is never acted on."""
        (await self.understand(Utterance(user_id=user_id, text="hello"))).discard()

    async def open_conversation(
        self, user_id: str, conversation_id: str | None, timezone: str | None
    ) -> str:
        def open_it(session: Session) -> str:
            scope = Scope(session, user_id, writing=True, timezone=timezone)
            conversation = Conversation(scope, conversation_id)
            conversation.save()
            return conversation.id

        _check("", timezone, conversation_id)
        return await self._database.write(open_it)

    async def cues(self, user_id: str, conversation_id: str) -> Cues:
        def gather(session: Session) -> Cues:
            scope = Scope(session, user_id)
            state = Conversation(scope, conversation_id).state
            rows = search.by_ids(scope, state.focus.shown_ids[:CUE_TITLES])
            rows += search.newest(scope, search.Filter(), CUE_TITLES)
            phrases = [*(row.name for row in scope.lists.values()), *(row.title for row in rows)]
            return Cues(list(dict.fromkeys(phrases)), state.awaiting)

        return await self._database.read(gather)

    async def cut_short(self, user_id: str, conversation_id: str, heard_chars: int) -> None:
        def record(session: Session) -> None:
            scope = Scope(session, user_id, writing=True)
            Conversation(scope, conversation_id).cut_short(heard_chars)

        await self._database.write(record)

    def news(self, user_id: str, style: Style) -> AsyncGenerator[Reply, None]:
        return self._announcer.follow(user_id, style)

    def standalone_agent(self, user_id: str, accounts: Accounts) -> LlmAgent:
        """The same agent for another runner, such as `adk web`. Each session is a conversation."""

        async def begin(callback_context: CallbackContext) -> None:
            await accounts.ensure_user(user_id)
            state, content = callback_context.state, callback_context.user_content
            state["conversation_id"] = await self.open_conversation(
                user_id, state.get("conversation_id"), None
            )
            text = "".join(part.text or "" for part in (content and content.parts) or [])
            said = Utterance(user_id=user_id, text=text, conversation_id=state["conversation_id"])
            context = await self._admitted(said)
            assert isinstance(context, Context)  # it has no request_id to repeat
            current_run.set(run := AgentRun(context, self._brain, self._actor))
            run.ends_in_text = True
            run.committed.set()

        agent = build_agent(self._actor.experts)
        agent.before_agent_callback = begin
        return agent

    async def _admitted(self, utterance: Utterance) -> Context | Reply:
        _check(utterance.text, utterance.timezone, utterance.conversation_id, utterance.request_id)
        return await self._database.read(partial(self._context, utterance))

    def _earlier_reply(self, scope: Scope, utterance: Utterance) -> Reply | None:
        """For a repeated request. A new one must be within the rate, before a brain is paid for."""
        if answer := receipt_for(utterance).earlier_answer(scope):
            return Reply.model_validate(answer)
        self._actor.rate.check(scope)
        return None

    def _context(self, utterance: Utterance, session: Session) -> Context | Reply:
        scope = Scope(session, utterance.user_id)
        if reply := self._earlier_reply(scope, utterance):
            return reply
        said_at = utterance.sent_at or clock.moment()
        if utterance.conversation_id is None and not announced.is_unanswered(scope):
            return Context(utterance, said_at, account=read_account(scope, Focus()))
        conversation = Conversation(scope, utterance.conversation_id)
        state = conversation.previous_state if utterance.amends else conversation.state
        if utterance.question_id and state.question:  # a button shows what it answers
            state.question.heard = True
        exchanges = [] if isinstance(self._brain, EmbeddedBrain) else conversation.recent()
        history = [(one.message, _as_heard(one)) for one in exchanges][
            : -1 if utterance.amends else None
        ]
        return Context(utterance, said_at, state, history, read_account(scope, state.focus))

    async def _run_agent(self, run: AgentRun) -> None:
        current_run.set(run)
        await run.read_ahead()
        message = types.UserContent(run.context.said.text)
        async for event in self._runner.run_async(
            user_id=APP, session_id=APP, new_message=message, run_config=RUN_CONFIG
        ):
            if event.error_code:
                log.error("The Router's agent failed with %s", event.error_code)


def _check(
    text: str, timezone: str | None, conversation_id: str | None, request_id: str | None = None
) -> None:
    if len(text) > MAX_MESSAGE_CHARS:
        raise Invalid("error.message_too_long", limit=MAX_MESSAGE_CHARS)
    if len(request_id or "") > MAX_ID_CHARS:
        raise Invalid("error.request_id_too_long", limit=MAX_ID_CHARS)
    for name, value, check in (
        ("message", text, storable),
        ("conversation_id", conversation_id, storable),
        ("request_id", request_id, storable),
        ("timezone", timezone, known_zone),
    ):
        try:
            if value:
                check(value)
        except ValueError as error:
            raise Invalid("error.in_field", field=name, cause=error) from None


def _as_heard(exchange: ExchangeRow) -> str:
    if exchange.quotes_agent:
        return "(A text agent's answer was shown.)"
    return (
        exchange.reply
        if exchange.heard_chars is None
        else f"{exchange.reply[: exchange.heard_chars]}…"
    )
