"""A scripted Router and a caller on an in-memory line."""

import asyncio
import json
import re
import time
from collections.abc import AsyncGenerator
from dataclasses import dataclass, field
from typing import Any, Literal

import numpy as np

from tasktalk.adapters.voice import CallManager, CloseCode, Hangup
from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, silence, to_pcm
from tasktalk.errors import Refusal, Unauthenticated
from tasktalk.protocol import Awaiting, Cues, Language, Reply, Style, Utterance

PATIENCE_SECS = 120
"""Only ever spent by a test that is failing."""
ROOM_NOISE = 0.001
LONG_REPLY = "You have four things to do: " + "write to the landlord, then the bank, " * 3 + "done."


@dataclass
class ScriptedDraft:
    assistant: "ScriptedAssistant"
    utterance: Utterance

    @property
    def transcript(self) -> str:
        return self.utterance.text

    @property
    def gist(self) -> Literal["whole", "partial", "stop", "other"]:
        text = self.transcript.lower()
        if text.startswith("stop"):
            return "stop"
        return "whole" if re.match(r"(remind me|put|read|delete) .+|yes|no\b", text) else "other"

    @property
    def additions(self) -> list[str]:
        return []

    async def commit(self) -> Reply:
        return await self.assistant.respond(self.utterance)

    def discard(self) -> None:
        pass


@dataclass
class ScriptedAssistant:
    log: list[Utterance | int] = field(default_factory=list)
    """Committed turns, and the characters heard of each reply that was cut short."""
    awaiting: Awaiting | None = None
    language: Language = "en"
    failure: Exception | None = None
    gate: asyncio.Lock = field(default_factory=asyncio.Lock)
    """A test holds it to keep a turn from finishing."""
    untold: asyncio.Queue[Reply] = field(default_factory=asyncio.Queue)
    told: list[Reply] = field(default_factory=list)

    @property
    def turns(self) -> list[Utterance]:
        return [entry for entry in self.log if isinstance(entry, Utterance)]

    async def respond(self, utterance: Utterance) -> Reply:
        async with self.gate:
            if self.failure:
                raise self.failure
            self.log.append(utterance)
        verb = utterance.text.lower().split()[0]
        self.awaiting = "confirmation" if verb == "delete" else None
        wrote = verb in ("remind", "put")
        said = f"Added task number {len(self.turns)} to the list of things that you have to do."
        return Reply(
            conversation_id="c1",
            reply=said if wrote else LONG_REPLY if verb == "read" else "Very well.",
            language=self.language,
            awaiting=self.awaiting,
            wrote=wrote,
        )

    async def understand(self, utterance: Utterance) -> ScriptedDraft:
        return ScriptedDraft(self, utterance)

    async def word_refusal(
        self, refusal: Refusal, said: Utterance, otherwise: Language = "en"
    ) -> str:
        return str(refusal)

    async def open_conversation(
        self, user_id: str, conversation_id: str | None, timezone: str | None
    ) -> str:
        return "c1"

    async def cues(self, user_id: str, conversation_id: str) -> Cues:
        return Cues(["To-do", "Shopping"], self.awaiting)

    async def cut_short(self, user_id: str, conversation_id: str, heard_chars: int) -> None:
        self.log.append(heard_chars)

    async def news(self, user_id: str, style: Style) -> AsyncGenerator[Reply, None]:
        while True:
            yield (reply := await self.untold.get())
            self.told.append(reply)


class Tokens(dict[str, float]):
    """Each good token's expiry."""

    async def __call__(self, user_id: str, token: str) -> float:
        if self.get(token, 0) <= time.time():
            raise Unauthenticated("That token is not valid.")
        return self[token]


class Caller:
    """Both ends of a line: the server uses `receive`, `send` and `close`."""

    def __init__(self, calls: CallManager, user_id: str) -> None:
        self.events: list[dict[str, Any]] = []
        self.reading = asyncio.Event()
        self.reading.set()
        self._unread = 0
        self._frames: asyncio.Queue[str | bytes | None] = asyncio.Queue()
        self._busy = False
        self._news = asyncio.Event()
        self._room = np.random.default_rng(0)
        self.served = asyncio.create_task(calls.serve(user_id, self))

    async def receive(self) -> str | bytes:
        if self._busy:
            self._busy = False
            self._frames.task_done()
        frame = await self._frames.get()
        self._busy = True
        if frame is None:
            raise Hangup
        return frame

    async def send(self, frame: str | bytes) -> None:
        await self.reading.wait()
        self._note(json.loads(frame) if isinstance(frame, str) else {"type": "audio", "pcm": frame})

    async def close(self, code: CloseCode, reason: str) -> None:
        self._note({"type": "closed", "code": code, "reason": reason})

    def put(self, frame: str | bytes | None) -> None:
        self._frames.put_nowait(frame)

    def tell(self, kind: str, **fields: object) -> None:
        self.put(json.dumps({"type": kind, **fields}))

    async def play(self, samples: Samples, then_quiet_secs: float = 0) -> None:
        """Sends sound all at once, and waits until the server has taken it in."""
        samples = np.concatenate([samples, silence(round(then_quiet_secs * INPUT_HZ))])
        self.put(to_pcm(samples + self._room.normal(0, ROOM_NOISE, len(samples)).astype("f4")))
        await self.taken_in()

    async def taken_in(self) -> None:
        await asyncio.wait_for(self._frames.join(), PATIENCE_SECS)

    async def next(self, kind: str) -> dict[str, Any]:
        """The first such event after the one that this last returned."""
        async with asyncio.timeout(PATIENCE_SECS):
            while True:
                while self._unread < len(self.events):
                    self._unread += 1
                    if (event := self.events[self._unread - 1])["type"] == kind:
                        return event
                self._news.clear()
                await self._news.wait()

    def all(self, kind: str) -> list[dict[str, Any]]:
        return [event for event in self.events if event["type"] == kind]

    def kinds(self, *wanted: str) -> list[str]:
        return [event["type"] for event in self.events if event["type"] in wanted]

    async def hang_up(self) -> None:
        self.put(None)
        await asyncio.wait_for(self.served, PATIENCE_SECS)

    def _note(self, event: dict[str, Any]) -> None:
        self.events.append(event)
        self._news.set()
