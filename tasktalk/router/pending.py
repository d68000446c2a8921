"""A turn between being heard and being answered."""

import asyncio
import time
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Literal

from tasktalk.protocol import Awaiting, Reply, Utterance
from tasktalk.router.acting import Acted, Actor, Plan
from tasktalk.router.brains.understanding import Understanding
from tasktalk.router.guardrails import TURN_LIMIT_SECS
from tasktalk.router.reporting import act_and_report
from tasktalk.sessions.state import Call


@dataclass(frozen=True)
class Context:
    """What the brain is told besides the message."""

    awaiting: Awaiting | None
    history: list[tuple[str, str]]
    """Messages and their replies, oldest first."""


def misheard() -> Understanding:
    unclear = [Call(expert="chat", args={"action": "unclear"})]
    reason = "the words may be misheard"
    return Understanding(calls=unclear, brain="none", reason=reason, model_calls=0)


class PendingTurn:
    """The agent runs as far as its tools, which wait here until the turn is committed."""

    def __init__(self, utterance: Utterance, context: Context, actor: Actor) -> None:
        self.utterance = utterance
        self.context = context
        self.agent_run: asyncio.Task[None] | None = None
        self.understood = asyncio.Event()
        self.committed = asyncio.Event()
        self._actor = actor
        self._received_at = datetime.now(UTC)
        self._began = time.monotonic()
        self._understood_in_secs = 0.0
        self._understanding = Understanding(calls=[], brain="none", reason="", model_calls=0)
        self._failure: str | None = None
        self._acting: asyncio.Task[Acted] | None = None

    @property
    def transcript(self) -> str:
        return self.utterance.text

    @property
    def gist(self) -> Literal["whole", "partial", "stop", "other"]:
        calls = self._understanding.calls
        if not calls or calls[-1].unsure:
            return "other"
        if calls[0].expert == "chat" and calls[0].args["action"] == "stop":
            return "stop"
        expert = self._actor.experts[calls[-1].expert]
        request = expert.request_model.model_validate(calls[-1].args)
        if expert.is_whole(request):
            return "whole"
        return "other" if expert.name == "chat" else "partial"

    def understand_as(self, understanding: Understanding) -> None:
        if understanding.transcript:
            for call in understanding.calls:  # the local recogniser has to agree to a yes
                call.unsure |= self.utterance.doubtful and call.args.get("action") == "yes"
            self.utterance = replace(self.utterance, text=understanding.transcript, doubtful=False)
        self._understanding = misheard() if self.utterance.doubtful else understanding
        self._understood_in_secs = time.monotonic() - self._began
        self.understood.set()

    def fail(self, outcome: str) -> None:
        """Only a turn that is not yet understood can fail this way, so nothing was written."""
        if not self.understood.is_set():
            self._failure = outcome
            self.understand_as(self._understanding.model_copy(update={"reason": outcome}))

    def time_out(self) -> None:
        if not self.understood.is_set():
            self.discard()
            self.fail("chat.too_slow")

    async def acted(self) -> Acted:
        """However many tools ask, the calls are made once, in order, in one transaction."""
        await self.committed.wait()
        if self._acting is None:
            plan = Plan(
                utterance=self.utterance,
                understanding=self._understanding,
                received_at=self._received_at,
                understood_in_ms=1000 * self._understood_in_secs,
                deadline=time.monotonic() + TURN_LIMIT_SECS - self._understood_in_secs,
                failure=self._failure,
            )
            self._acting = asyncio.create_task(act_and_report(self._actor, plan))
        return await asyncio.shield(self._acting)

    async def commit(self) -> Reply:
        self.committed.set()
        if self.agent_run:
            await asyncio.wait([self.agent_run])
        return (await self.acted()).reply

    def discard(self) -> None:
        if self.agent_run and not self.committed.is_set():
            self.agent_run.cancel()


@dataclass(frozen=True)
class AnsweredTurn:
    """A repeat of a `request_id`."""

    transcript: str
    reply: Reply
    gist: Literal["other"] = "other"

    async def commit(self) -> Reply:
        return self.reply

    def discard(self) -> None:
        pass
