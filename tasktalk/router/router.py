"""The Router: what every channel talks to."""

import asyncio
import logging
import uuid
from collections.abc import AsyncGenerator
from contextlib import aclosing
from functools import partial

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.models.base_llm import BaseLlm
from google.adk.runners import Runner
from google.adk.sessions import InMemorySessionService
from google.genai import types
from sqlmodel import Session

from tasktalk.errors import Invalid, Refusal
from tasktalk.protocol import MAX_MESSAGE_CHARS, Cues, Draft, Language, Reply, Style, Utterance
from tasktalk.router import refusals
from tasktalk.router.acting import Actor, awaited_in, receipt_for
from tasktalk.router.agent import RUN_CONFIG, build_agent
from tasktalk.router.announcer import Announcer
from tasktalk.router.guardrails import TURN_LIMIT_SECS
from tasktalk.router.pending import AnsweredTurn, Context, PendingTurn, misheard
from tasktalk.router.waiting import Wait
from tasktalk.services import search
from tasktalk.services.accounts import Accounts
from tasktalk.services.models import MAX_ID_CHARS, known_zone, storable
from tasktalk.services.scope import Scope
from tasktalk.sessions.conversations import Conversation
from tasktalk.storage.tables import ExchangeRow

log = logging.getLogger(__name__)

APP = "tasktalk"
CUE_TITLES = 20
LAST_TURN_SECS = 4
"""How long a brain may still take once the server is stopping."""


class Router:
    def __init__(self, brain: BaseLlm, actor: Actor, announcer: Announcer) -> None:
        self._announcer = announcer
        self._brain = brain
        self._actor = actor
        self._database = actor.database
        self._turns: dict[str, PendingTurn] = {}
        self._stopping = asyncio.Event()
        self._runner = Runner(
            app_name=APP,
            agent=self._agent(),
            session_service=InMemorySessionService(),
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
        await self._admitted(utterance)

    async def word_refusal(
        self, refusal: Refusal, said: Utterance, otherwise: Language = "en"
    ) -> str:
        return await refusals.word(self._database, refusal, said, otherwise)

    async def understand(self, utterance: Utterance) -> Draft:
        context = await self._admitted(utterance)
        if isinstance(context, Reply):
            return AnsweredTurn(utterance.text, context)
        turn = PendingTurn(utterance, context, self._actor)
        if utterance.doubtful and not utterance.wav:
            turn.understand_as(misheard())
            return turn
        session_id = uuid.uuid4().hex
        self._turns[session_id] = turn
        turn.agent_run = asyncio.create_task(self._run_agent(session_id, turn))
        turn.agent_run.add_done_callback(lambda _: self._turns.pop(session_id))
        limit_secs = LAST_TURN_SECS if self._stopping.is_set() else TURN_LIMIT_SECS
        try:
            await asyncio.wait_for(turn.understood.wait(), limit_secs)
        except TimeoutError:
            turn.time_out()
        except asyncio.CancelledError:
            turn.discard()
            raise
        return turn

    def wind_down(self) -> None:
        """Every open turn gets an answer soon, and none waits any longer for an agent."""
        self._stopping.set()
        for turn in self._turns.values():
            asyncio.get_running_loop().call_later(LAST_TURN_SECS, turn.time_out)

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
            self._turns[callback_context.session.id] = turn = PendingTurn(
                said, context, self._actor
            )
            turn.committed.set()

        def end(callback_context: CallbackContext) -> None:
            del self._turns[callback_context.session.id]

        agent = self._agent()
        agent.before_agent_callback, agent.after_agent_callback = begin, end
        return agent

    def _agent(self) -> LlmAgent:
        experts = self._actor.experts
        return build_agent(self._brain, experts, lambda context: self._turns[context.session.id])

    async def _admitted(self, utterance: Utterance) -> Context | Reply:
        _check(utterance.text, utterance.timezone, utterance.conversation_id, utterance.request_id)
        return await self._database.read(partial(self._context, utterance))

    def _context(self, utterance: Utterance, session: Session) -> Context | Reply:
        scope = Scope(session, utterance.user_id)
        if answer := receipt_for(utterance).earlier_answer(scope):
            return Reply.model_validate(answer)
        self._actor.rate.check(scope)  # before a brain is paid for
        if utterance.conversation_id is None:
            return Context(None, [])
        conversation = Conversation(scope, utterance.conversation_id)
        state = conversation.previous_state if utterance.amends else conversation.state
        exchanges = conversation.recent()[: -1 if utterance.amends else None]
        return Context(state.awaiting, [(one.message, _as_heard(one)) for one in exchanges])

    async def _run_agent(self, session_id: str, turn: PendingTurn) -> None:
        """ADK's session lasts one turn: the history that matters is in our own tables."""
        message = types.Content(role="user", parts=[types.Part(text=turn.utterance.text)])
        try:
            async for _ in self._runner.run_async(
                user_id=APP, session_id=session_id, new_message=message, run_config=RUN_CONFIG
            ):
                pass
        except Exception:
            log.exception("The Router's agent failed")
        finally:
            turn.fail("chat.failed")
            await self._runner.session_service.delete_session(
                app_name=APP, user_id=APP, session_id=session_id
            )


def _check(
    text: str, timezone: str | None, conversation_id: str | None, request_id: str | None = None
) -> None:
    if len(text) > MAX_MESSAGE_CHARS:
        raise Invalid(f"A message may have at most {MAX_MESSAGE_CHARS:,} characters.")
    if len(request_id or "") > MAX_ID_CHARS:
        raise Invalid(f"request_id: may have at most {MAX_ID_CHARS} characters.")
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
            raise Invalid(f"{name}: {error}") from None


def _as_heard(exchange: ExchangeRow) -> str:
    if exchange.quotes_agent:
        return "(A text agent's answer was shown.)"
    return (
        exchange.reply
        if exchange.heard_chars is None
        else f"{exchange.reply[: exchange.heard_chars]}…"
    )
