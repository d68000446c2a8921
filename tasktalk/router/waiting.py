"""A typed turn that waits for an agent's answer, after its transaction has committed."""

import asyncio
import re
import time
from collections.abc import AsyncGenerator
from contextlib import suppress

from sqlmodel import Session

from tasktalk.errors import Unavailable
from tasktalk.protocol import Json, Reply, Utterance
from tasktalk.router.acting import Actor, receipt_for
from tasktalk.services.agents import queries
from tasktalk.services.jobs import queue
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.conversations import Conversation
from tasktalk.storage.tables import ExchangeRow, JobRow

POLL_SECS = 0.2
"""How soon the progress of a job in another worker is noticed."""

_UP_TO_A_SPACE = re.compile(r"(?s).*\s")


class Wait:
    """The stored reply says only that the agent was asked, which stays true if this is cut off."""

    def __init__(self, actor: Actor, utterance: Utterance, reply: Reply, asked: Json) -> None:
        self._actor = actor
        self._utterance = utterance
        self._reply = reply
        self._asked = asked
        self._going_on = asked | {"outcome": "delegate.going_on"}
        self._token: str = asked["token"]
        self._shown = ""
        self._if_cut_off = reply

    async def replies(self, stopping: asyncio.Event) -> AsyncGenerator[Reply, None]:
        database = self._actor.database
        is_repeat = self._reply.open_exchange_id is None
        is_told = False
        try:
            deadline = time.monotonic() + (queries.HOLD_SECS if is_repeat else queries.WAIT_SECS)
            with database.notifier.listen(queue.topic(self._token)) as waiter:
                while time.monotonic() < deadline and not stopping.is_set():
                    job = await database.read(lambda session: session.get(JobRow, self._token))
                    if job is None or not queries.is_held(job):
                        break
                    if not is_repeat and (job.ended_at or not self._show(job)):
                        break
                    yield await database.read(self._so_far)
                    await waiter.sleep(POLL_SECS)
            if is_repeat:
                yield await database.read(self._first_reply)
                return
            final = await database.write(self._finish)
            is_told = True
            yield final
        except Unavailable:  # the turn is stored, so "try again" would have it happen twice
            yield self._if_cut_off
        finally:
            if not is_repeat and not is_told:
                with suppress(Unavailable):  # then the hold runs out
                    await database.write(self._let_go)

    def _show(self, job: JobRow) -> bool:
        """False if a second attempt has begun another answer."""
        so_far = job.result.get("so_far", "")
        # Whole words only, as how a word is escaped depends on all of it.
        words = _UP_TO_A_SPACE.match(so_far)
        shown = words[0].strip() if words else ""
        if goes_on := shown.startswith(self._shown):
            self._shown = shown
        return goes_on

    def _so_far(self, session: Session) -> Reply:
        if not self._shown:
            return self._reply.model_copy(update={"reply": ""})
        scope = self._scope(session)
        self._if_cut_off = self._worded(scope, [*self._partial(), self._going_on])
        return self._worded(scope, self._partial())

    def _first_reply(self, session: Session) -> Reply:
        answer = receipt_for(self._utterance).earlier_answer(self._scope(session))
        return Reply.model_validate(answer) if answer else self._reply

    def _finish(self, session: Session) -> Reply:
        scope = self._scope(session, writing=True)
        job = session.get(JobRow, self._token)
        outcome = queries.take(job) if job else None
        if outcome and self._shown and outcome.get("answer", "").startswith(self._shown):
            self._shown = ""
        reply = self._worded(scope, [*self._partial(), outcome or self._going_on])
        if exchange := session.get(ExchangeRow, self._reply.open_exchange_id):
            exchange.reply, exchange.quotes_agent = reply.reply, True
            conversation = Conversation(scope, reply.conversation_id)
            if conversation.state.results == self._reply.results:
                conversation.tell(reply.results)
        receipt_for(self._utterance).revise(scope, reply.model_dump(mode="json"))
        return reply

    def _let_go(self, session: Session) -> None:
        queries.let_go(self._scope(session, writing=True), self._token)

    def _partial(self) -> list[Json]:
        begun = self._asked | {"outcome": "delegate.begun", "answer": self._shown}
        return [begun] if self._shown else []

    def _worded(self, scope: Scope, ending: list[Json]) -> Reply:
        results = [*(one for one in self._reply.results if one != self._asked), *ending]
        formatter = self._actor.formatters[self._utterance.style]
        text = formatter.word(results, self._reply.language, scope.now)
        return self._reply.model_copy(update={"reply": text, "results": results})

    def _scope(self, session: Session, *, writing: bool = False) -> Scope:
        said = self._utterance
        return Scope(
            session, said.user_id, writing=writing, timezone=said.timezone, now=said.sent_at
        )
