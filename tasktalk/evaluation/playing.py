"""Plays dialogues against the configured brain, on a database of their own."""

import time
import uuid
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from zoneinfo import ZoneInfo

from sqlmodel import Session

from tasktalk.app import App
from tasktalk.errors import Invalid, Refusal
from tasktalk.evaluation.dialogues import ME, Dialogue, Step
from tasktalk.evaluation.judging import Verdict, judge
from tasktalk.evaluation.store import Snapshot, set_household, set_up, snapshot
from tasktalk.protocol import Reply, Utterance
from tasktalk.services.transaction.scope import Scope
from tasktalk.settings import Settings


@dataclass(frozen=True)
class Exchange:
    message: str
    reply: Reply
    ms: float


@dataclass
class Outcome:
    dialogue: Dialogue
    exchanges: list[Exchange] = field(default_factory=list)
    verdict: Verdict = field(default_factory=Verdict)
    """Of the last turn played. A dialogue ends at its first failure, which the rest build on."""

    @property
    def passed(self) -> bool:
        return not self.verdict.faults


async def play_all(dialogues: dict[str, Dialogue], settings: Settings) -> list[Outcome]:
    with TemporaryDirectory(prefix="tasktalk-eval-") as folder:
        apart = {"data_dir": Path(folder), "database_url": None, "turns_per_minute": 0}
        async with App(settings.model_copy(update=apart)) as app:
            app.encoder.load(download=False)
            players = {place: _Player(app, dialogue) for place, dialogue in dialogues.items()}
            for place, player in players.items():  # all of them, before a brain is paid for any
                try:
                    await player.join()
                except Refusal as refusal:
                    raise Invalid(f"{place}: given: {refusal}") from None
            return [await player.play() for player in players.values()]


class _Player:
    """New users, each in a new conversation."""

    def __init__(self, app: App, dialogue: Dialogue) -> None:
        self._app = app
        self._dialogue = dialogue
        self._outcome = Outcome(dialogue)
        self._ids = {name: uuid.uuid4().hex for name in (ME, *dialogue.people)}
        self._conversations: dict[str, str] = {}
        self._now = dialogue.now.replace(tzinfo=ZoneInfo(dialogue.timezone))

    async def join(self) -> None:
        async with self._in_household():
            await self._app.database.write(
                lambda session: set_up(
                    self._dialogue, self._scope(session, writing=True), self._ids
                )
            )

    async def play(self) -> Outcome:
        async with self._in_household():
            for step in self._dialogue.turns:
                self._outcome.verdict = await self._take(step)
                if not self._outcome.passed:
                    break
        return self._outcome

    @asynccontextmanager
    async def _in_household(self) -> AsyncIterator[None]:
        await self._app.database.write(partial(set_household, ids=self._ids, is_present=True))
        yield
        await self._app.database.write(partial(set_household, ids=self._ids, is_present=False))

    async def _take(self, step: Step) -> Verdict:
        earlier = self._outcome.exchanges
        was_asked = bool(earlier) and earlier[-1].reply.awaiting == "confirmation"
        states = [await self._stored()]
        replies = [await self._say(step.say, step.by)]
        states.append(await self._stored())
        if step.agree and replies[0].awaiting == "confirmation":
            replies.append(await self._say("yes", step.by))
            states.append(await self._stored())
        verdict = judge(step, replies, states)
        verdict.wrong_write &= not was_asked
        return verdict

    async def _say(self, message: str, speaker: str) -> Reply:
        said = Utterance(
            user_id=self._ids[speaker],
            text=message,
            conversation_id=self._conversations.get(speaker),
            timezone=self._dialogue.timezone,
            sent_at=self._now,
            explain=True,
        )
        began = time.perf_counter()
        reply = await self._app.router.respond(said)
        self._outcome.exchanges.append(
            Exchange(message, reply, 1000 * (time.perf_counter() - began))
        )
        self._conversations[speaker] = reply.conversation_id
        return reply

    async def _stored(self) -> Snapshot:
        return await self._app.database.read(
            lambda session: snapshot(self._scope(session), self._ids)
        )

    def _scope(self, session: Session, *, writing: bool = False) -> Scope:
        zone = self._dialogue.timezone
        return Scope(session, self._ids[ME], writing=writing, timezone=zone, now=self._now)
