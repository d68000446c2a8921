"""The acting half of a turn: calls, journal, question, history and reply in one transaction."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import partial

from sqlmodel import Session

from tasktalk.errors import Conflict, Refusal
from tasktalk.expertise import delegate, sharing
from tasktalk.expertise.confirmation.bare_dates import with_last_task_in_mind
from tasktalk.expertise.guard import PlugInError, with_words_in_answer
from tasktalk.expertise.plan.hearing import with_plan_in_mind
from tasktalk.expertise.registry import Experts
from tasktalk.expertise.turn import Turn
from tasktalk.protocol import Json, Reply, Stage, Trace, Utterance
from tasktalk.router.amending import take_back_last_turn
from tasktalk.router.brains.understanding import Understanding
from tasktalk.router.formatting.base import Formatter
from tasktalk.router.guardrails import MAX_CALLS
from tasktalk.services.agents import queries
from tasktalk.services.meaning import Encoder, Meanings, NotEncodedError
from tasktalk.services.rates import Rate
from tasktalk.services.receipts import Receipt
from tasktalk.services.scope import Scope
from tasktalk.sessions.conversations import Conversation
from tasktalk.sessions.state import Call, State
from tasktalk.storage.database import Database

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Plan:
    """All that acting needs from understanding."""

    utterance: Utterance
    understanding: Understanding
    received_at: datetime
    understood_in_ms: float
    deadline: float
    """On the monotonic clock. Calls that have not begun by then are left undone."""
    failure: str | None = None
    """The outcome to tell in place of any call."""
    failed_calls: tuple[tuple[str, Json], ...] = ()


@dataclass(frozen=True)
class Acted:
    reply: Reply
    results_by_call: list[list[Json]] = field(default_factory=list)


def receipt_for(utterance: Utterance) -> Receipt:
    request = (utterance.text, utterance.conversation_id, utterance.timezone, utterance.sent_at)
    return Receipt(utterance.request_id, ("chat", *request))


@dataclass(frozen=True)
class Actor:
    database: Database
    experts: Experts
    formatters: Mapping[str, Formatter]
    encoder: Encoder
    rate: Rate

    async def act(self, plan: Plan) -> Acted:
        meanings = Meanings(self.encoder)
        while True:
            try:
                return await self.database.write(partial(self._act, plan, meanings))
            except NotEncodedError as needed:
                await asyncio.to_thread(meanings.learn, needed.texts)
            except PlugInError as error:
                failed = (error.call.expert, error.call.args)
                failure = "chat.failed" if failed in plan.failed_calls else None
                plan = replace(plan, failed_calls=(*plan.failed_calls, failed), failure=failure)
            except Refusal:
                raise
            except Exception:
                if plan.failure:
                    raise
                log.exception("A turn failed and was rolled back")
                plan = replace(plan, failure="chat.failed")

    def _act(self, plan: Plan, meanings: Meanings, session: Session) -> Acted:
        said = plan.utterance
        scope = Scope(session, said.user_id, writing=True, timezone=said.timezone, now=said.sent_at)
        receipt = receipt_for(said)
        if answer := receipt.earlier_answer(scope):
            return Acted(Reply.model_validate(answer))
        self.rate.spend(scope)
        conversation = Conversation(scope, said.conversation_id)
        if said.question_id not in (None, conversation.state.question_id):
            raise Conflict("That question is no longer open.")
        if said.question_id and conversation.state.question:  # a button shows what it answers
            conversation.state.question.heard = True
        if said.amends and not said.doubtful and not plan.failure:
            take_back_last_turn(scope, conversation)

        formatter = self.formatters[said.style]
        language = plan.understanding.language or conversation.state.language
        turn = Turn(
            scope=scope,
            experts=self.experts,
            conversation_id=conversation.id,
            before=conversation.state,
            meanings=meanings,
            said_at=said.sent_at or plan.received_at,
            page_size=formatter.page_size,
            word=partial(formatter.word, language=language, now=scope.now),
            failed_calls=plan.failed_calls,
        )
        results_by_call = _run_calls(plan, turn)
        if turn.asked and said.sent_at is None:
            turn.asked.said_at = datetime.now(UTC)
        change_id = scope.journal.seal(said.request_id)
        turn.focus.change_id = change_id or turn.focus.change_id
        state = State(
            language=language,
            focus=turn.focus,
            question=turn.asked,
            change_id=change_id,
            undone_ids=scope.journal.undone_ids,
            results=turn.results,
        )
        scope.user.language = plan.understanding.language or scope.user.language
        reply = Reply(
            conversation_id=conversation.id,
            reply=formatter.word(turn.results, state.language, scope.now),
            language=state.language,
            awaiting=state.awaiting,
            question_id=state.question_id,
            results=turn.results,
            wrote=scope.journal.wrote,
            trace=_trace(plan, turn) if said.explain else None,
        )
        conversation.record(said.text, reply.reply, state, said.style)
        _note_agents(scope, conversation, said, reply)
        if said.request_id is not None:
            receipt.keep(scope, reply.model_dump(mode="json"))
        return Acted(reply, results_by_call)


def awaited_in(reply: Reply) -> Json | None:
    """The question to an agent that a turn may wait for. One that asks back never waits."""
    asked = (one for one in reply.results if one["outcome"] == queries.ASKED)
    return (
        None if reply.awaiting else next((one for one in asked if one["mode"] == "instant"), None)
    )


def _note_agents(scope: Scope, conversation: Conversation, said: Utterance, reply: Reply) -> None:
    if any("answer" in result for result in reply.results):
        conversation.recent(1)[0].quotes_agent = True
    asked = awaited_in(reply) if said.waits else None
    if asked and asked not in conversation.previous_state.results:  # which "again" repeats
        queries.hold(scope, asked["token"])
        reply.open_exchange_id = conversation.recent(1)[0].id


def _run_calls(plan: Plan, turn: Turn) -> list[list[Json]]:
    if plan.failure:
        turn.results.append({"outcome": plan.failure})
        turn.asked = turn.take_question()  # "try again" has to be possible
        return []
    by_name = sharing.named_in_answer(turn, plan.utterance.text)
    calls, results_by_call = [by_name] if by_name else plan.understanding.calls, []
    calls = with_plan_in_mind(turn, plan.utterance.text, calls)
    calls = delegate.with_question_in_mind(turn, plan.utterance.text, calls)
    calls = with_last_task_in_mind(turn, plan.utterance.text, calls)
    calls = with_words_in_answer(turn, plan.utterance.text, calls)
    for call in calls[:MAX_CALLS]:
        if time.monotonic() > plan.deadline:
            break
        told = len(turn.results)
        turn.run(call)
        results_by_call.append(turn.results[told:])
    if left := calls[len(results_by_call) :]:
        why = "too_many_requests" if len(results_by_call) == MAX_CALLS else "out_of_time"
        subjects = [subject for call in left for subject in _subjects(call)]
        turn.results.append({"outcome": f"chat.{why}", "words": subjects})
    return results_by_call


def _subjects(call: Call) -> list[str]:
    """A few words by which the person will know the request."""
    for name in ("titles", "targets", "words", "list_name", "due", "action"):
        if value := call.args.get(name):
            return value if isinstance(value, list) else [value]
    return [call.expert]


def _trace(plan: Plan, turn: Turn) -> Trace:
    understanding = plan.understanding
    calls = [{"expert": call.expert, **call.args} for call in understanding.calls]
    understood = Stage(
        name="understood",
        reason=understanding.reason,
        value={"calls": calls},
        ms=round(plan.understood_in_ms, 2),
    )
    stages = [understood, *turn.stages]
    return Trace(brain=understanding.brain, model_calls=understanding.model_calls, stages=stages)
