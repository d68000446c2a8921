"""The acting half of a turn: calls, journal, question, history and reply in one transaction."""

import asyncio
import logging
import time
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial

from sqlmodel import Session

from tasktalk import clock, metrics
from tasktalk.errors import Conflict, Refusal, Unavailable
from tasktalk.expertise.guard import act_guarded
from tasktalk.expertise.plan import starting
from tasktalk.expertise.registry import Experts
from tasktalk.expertise.requests import ChatRequest
from tasktalk.expertise.turn import ActingTurn, PlugInError
from tasktalk.protocol import Json, Language, Reply, Trace, Utterance
from tasktalk.router.formatting.base import Formatter
from tasktalk.router.understanding import Context
from tasktalk.services.agents import queries
from tasktalk.services.tasks import undo
from tasktalk.services.text.embeddings import Encoder, Meanings, NotEncodedError
from tasktalk.services.transaction.idempotency import Receipt
from tasktalk.services.transaction.rates import Rate
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.conversations import Conversation
from tasktalk.sessions.state import ExpertCall, State
from tasktalk.storage.database import Database

log = logging.getLogger(__name__)

FAILED = ChatRequest(action="unclear", notice="failed").call()


@dataclass(frozen=True)
class Work:
    """The calls of one turn, as its tools received them."""

    context: Context
    calls: list[ExpertCall]
    language: Language | None
    understood: Trace
    deadline: float
    """On the monotonic clock. Calls that have not begun by then are left undone."""
    failed_calls: tuple[ExpertCall, ...] = ()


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

    async def act(self, work: Work) -> Acted:
        began, outcomes = time.monotonic(), ["error"]
        try:
            acted = await self._until_stored(work)
            outcomes = [result["outcome"] for result in acted.reply.results] or ["nothing"]
        except Refusal as refusal:
            outcomes = ["unavailable" if isinstance(refusal, Unavailable) else "refused"]
            raise
        finally:
            _report(work, outcomes, time.monotonic() - began)
        return acted

    async def _until_stored(self, work: Work) -> Acted:
        meanings = Meanings(self.encoder)
        while True:
            try:
                return await self.database.write(partial(self._act, work, meanings))
            except NotEncodedError as needed:
                await asyncio.to_thread(meanings.learn, needed.texts)
            except PlugInError as error:
                failed = error.call.amended()
                calls = [FAILED] if failed in work.failed_calls else work.calls
                work = replace(work, calls=calls, failed_calls=(*work.failed_calls, failed))
            except Refusal:
                raise
            except Exception:
                if work.calls == [FAILED]:
                    raise
                log.exception("A turn failed and was rolled back")
                work = replace(work, calls=[FAILED])

    def _act(self, work: Work, meanings: Meanings, session: Session) -> Acted:
        said = work.context.said
        scope = Scope(session, said.user_id, writing=True, timezone=said.timezone, now=said.sent_at)
        receipt = receipt_for(said)
        if answer := receipt.earlier_answer(scope):
            return Acted(Reply.model_validate(answer))
        self.rate.spend(scope)
        conversation = Conversation(scope, said.conversation_id)
        if said.question_id not in (None, conversation.state.question_id):
            raise Conflict("error.question_closed")
        if said.question_id and conversation.state.question:  # a button shows what it answers
            conversation.state.question.heard = True
        if (
            said.amends
            and not said.doubtful
            and not any("notice" in one.args for one in work.calls[:1])
        ):
            _take_back_last_turn(scope, conversation)

        formatter = self.formatters[said.style]
        language = work.language or conversation.state.language
        turn = ActingTurn(
            scope=scope,
            experts=self.experts,
            conversation_id=conversation.id,
            before=conversation.state,
            meanings=meanings,
            said_at=work.context.said_at,
            page_size=formatter.page_size,
            word=partial(formatter.word, language=language, now=scope.now),
            guard=act_guarded,
            failed_calls=work.failed_calls,
        )
        results_by_call = _run_calls(work, turn)
        if turn.asked and said.sent_at is None:
            turn.asked.said_at = clock.moment()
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
        if work.language and work.language != scope.user.language:
            scope.user.language = work.language
        reply = Reply(
            conversation_id=conversation.id,
            reply=formatter.word(turn.results, state.language, scope.now),
            language=state.language,
            awaiting=state.awaiting,
            question_id=state.question_id,
            results=turn.results,
            wrote=scope.journal.wrote,
            trace=_trace(work, turn) if said.explain else None,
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


def _run_calls(work: Work, turn: ActingTurn) -> list[list[Json]]:
    asked, was_asked = turn.question, work.context.state.open_question
    still_holds = asked and was_asked and asked.id == was_asked.id and asked.heard
    results_by_call = []
    for place, call in enumerate(work.calls):
        if time.monotonic() > work.deadline and "notice" not in call.args:
            turn.results.append(
                {"outcome": "chat.out_of_time", "words": subjects(work.calls[place:])}
            )
            break
        told = len(turn.results)
        turn.run(call.model_copy(update={"approved": bool(call.approved and still_holds)}))
        results_by_call.append(turn.results[told:])
    return results_by_call


def _take_back_last_turn(scope: Scope, conversation: Conversation) -> None:
    """For a spoken turn that was answered before its speaker had finished."""
    last = conversation.state
    if last.results != conversation.previous_state.results:  # what the journal does not record
        queries.withdraw(scope, last.results)
        starting.withdraw(scope, last.results)
        scope.user.confirm_deletes |= any(
            one["outcome"] == "confirmation.dont_ask" for one in last.results
        )
    restored = undo.task_ids_in(scope, last.change_id) if last.change_id else set()
    if last.change_id:
        undo.undo(scope, last.change_id)
    for change_id in reversed(last.undone_ids):
        undo.redo(scope, change_id)
    conversation.forget_last_turn()
    if question := conversation.state.question:
        # Writing and taking back moved a version on twice, but that is no change since asking.
        for named in (call.named or {} for call in question.calls):
            named |= {key: named[key] + 2 for key in restored & named.keys()}


def subjects(calls: list[ExpertCall]) -> list[str]:
    """A few words by which the person will know each request."""
    names = ("titles", "targets", "words", "list_name", "due", "action")
    values = (next(filter(None, map(call.args.get, names)), call.expert) for call in calls)
    return [word for value in values for word in (value if isinstance(value, list) else [value])]


def _trace(work: Work, turn: ActingTurn) -> Trace:
    return work.understood.model_copy(update={"stages": [*work.understood.stages, *turn.stages]})


def _report(work: Work, outcomes: list[str], act_secs: float) -> None:
    """Tells the log and the metrics of a turn: names and timings, and none of its words."""
    style, understand_secs = work.context.said.style, work.understood.stages[0].ms / 1000
    metrics.TURNS.labels(style, outcomes[0]).inc()
    metrics.TURN_SECONDS.labels(style).observe(understand_secs + act_secs)
    metrics.STAGE_SECONDS.labels("understand").observe(understand_secs)
    metrics.STAGE_SECONDS.labels("act").observe(act_secs)
    facts = {
        "style": style,
        "outcomes": list(dict.fromkeys(outcomes)),
        "brain": work.understood.brain,
        "model_calls": work.understood.model_calls,
        "understand_ms": round(1000 * understand_secs, 1),
        "act_ms": round(1000 * act_secs, 1),
    }
    log.info("turn", extra={"facts": facts})
