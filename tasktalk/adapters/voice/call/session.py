"""One admitted call: reads the client's frames and hands each to the part that it is for."""

import asyncio
import time
from collections.abc import Coroutine
from contextlib import aclosing, suppress
from dataclasses import replace

from tasktalk.adapters.voice.adapter import VoiceAdapter
from tasktalk.adapters.voice.audio import FRAME_SAMPLES, FRAME_SECS, Framer, Samples, silence
from tasktalk.adapters.voice.call.credential import Credential
from tasktalk.adapters.voice.call.dialogue import Dialogue
from tasktalk.adapters.voice.call.messages import Played, Renewal, Start, Text, parse
from tasktalk.adapters.voice.call.transport import CloseCode, Hangup, Outbox, Transport
from tasktalk.adapters.voice.engines.loader import Models
from tasktalk.adapters.voice.input.listener import Listener
from tasktalk.errors import Invalid, Refusal
from tasktalk.protocol import Assistant

MAX_FRAME_BYTES = 1 << 20
BURST_SECS = 130
"""A whole turn may arrive at once; past that, audio is read at `MAX_SPEED` times real time."""
MAX_SPEED = 4
LEAST_FRAME_SECS = 0.004
"""What an empty or tiny frame counts as."""
STALL_SECS = 0.5
"""A microphone that is this late in mid-turn has been muted, and counts as silent."""
MAX_FRAME_GAP_SECS = 2
LAST_TURN_SECS = 180
POLL_SECS = 0.1


class VoiceCall:
    def __init__(
        self,
        transport: Transport,
        outbox: Outbox,
        credential: Credential,
        assistant: Assistant,
        models: Models,
        adapter: VoiceAdapter,
        rate_hz: int,
    ) -> None:
        self._transport = transport
        self._outbox = outbox
        self._credential = credential
        self._models = models
        self._adapter = adapter
        self._dialogue = Dialogue(assistant, adapter, outbox)
        self._framer = Framer(rate_hz)
        self._listener: Listener | None = None
        self._told_problem: str | None = None
        self._expired = False
        self._dismissed = asyncio.Event()
        self._stalled_at = self._paced_until = 0.0

    async def run(self) -> None:
        """Ends by raising `Hangup`."""
        self._outbox.post("state", state="listening")
        self._dialogue.refresh_cues()
        try:
            await _race(
                self._read(),
                self._outbox.run(),
                self._tell_news(),
                self._expire(),
                self._await_dismissal(),
            )
        finally:
            if self._listener:
                self._listener.close()
            self._adapter.speaker.close()
            await self._dialogue.caught_up()  # A turn that has ended is carried out regardless.

    def dismiss(self) -> None:
        self._dismissed.set()

    async def _tell_news(self) -> None:
        """Asks for the next item only when one has been said, which is what marks it told."""
        while self._models.loading:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECS)
        async with aclosing(self._adapter.news()) as news:
            async for reply in news:
                if self._expired:
                    break
                if reply.awaiting:
                    self._dialogue.refresh_cues()
                await self._adapter.speaker.announce(reply)
        await asyncio.Future()  # the call's last turn may still be under way

    async def _await_dismissal(self) -> None:
        await self._dismissed.wait()
        self._dialogue.settle()
        await self._dialogue.caught_up()
        self._adapter.speaker.drop()  # there is no time to say the last answers, only to show them
        self._adapter.speaker.account_for_dropped(last_taken_back=False)
        await self._outbox.drained()
        raise Hangup(CloseCode.GOING_AWAY, "The server is shutting down.")

    async def _expire(self) -> None:
        await self._credential.expired()
        self._expired = True
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_TURN_SECS):
                while self._in_turn or self._adapter.speaker.busy:  # noqa: ASYNC110
                    await asyncio.sleep(POLL_SECS)
                self._dialogue.settle()
                await self._outbox.drained()
        raise Hangup(CloseCode.REFUSED, "The token has expired.")

    @property
    def _in_turn(self) -> bool:
        return self._listener is not None and self._listener.in_turn

    async def _read(self) -> None:
        while True:
            frame = await self._next_frame()
            if frame is None:
                await self._hear([silence(FRAME_SAMPLES)] * round(STALL_SECS / FRAME_SECS))
                self._expect_audio_in(0)
            elif len(frame) > MAX_FRAME_BYTES:
                raise Hangup(CloseCode.TOO_BIG, "A frame may hold 1 MiB at most.")
            elif isinstance(frame, bytes):
                await self._hear(frames := self._framer.frames(frame))
                if not frames:
                    await self._pace(LEAST_FRAME_SECS)
                self._expect_audio_in(min(len(frames) * FRAME_SECS, MAX_FRAME_GAP_SECS))
            else:
                await self._obey(frame)

    async def _next_frame(self) -> str | bytes | None:
        """None: the microphone has stalled while turn-taking needs time to pass."""
        if self._listener is None or self._listener.at_rest:
            return await self._transport.receive()
        try:
            async with asyncio.timeout(max(self._stalled_at - time.monotonic(), FRAME_SECS)):
                return await self._transport.receive()
        except TimeoutError:
            return None

    async def _hear(self, frames: list[Samples]) -> None:
        if not self._listener and (speech := self._models.speech):
            self._listener = Listener(speech, self._adapter, self._dialogue, self._outbox)
        if not self._listener:
            self._tell_problem()
        for frame in frames:
            if self._listener and (self._in_turn or not self._expired):
                await self._listener.hear(frame)
            await self._pace()

    def _expect_audio_in(self, secs: float) -> None:
        self._stalled_at = time.monotonic() + secs + STALL_SECS

    async def _pace(self, secs: float = FRAME_SECS) -> None:
        """Lets other work run after each frame, and slows a flood by not reading it."""
        now = time.monotonic()
        self._paced_until = max(self._paced_until, now) + secs / MAX_SPEED
        await asyncio.sleep(max(0, self._paced_until - now - BURST_SECS / MAX_SPEED))

    async def _obey(self, frame: str) -> None:
        try:
            match parse(frame):
                case Text() as typed:
                    await self._type(typed)
                case Played(ms=ms) if self._adapter.speaker.playing:
                    self._adapter.speaker.playback.report(ms / 1000)
                case Renewal(token=token):
                    await self._credential.present(token)
                case Start():
                    raise Invalid("error.call_already_started")
        except Refusal as refusal:
            self._outbox.post("error", message=str(refusal))
        await self._outbox.drained()
        await self._pace()

    async def _type(self, typed: Text) -> None:
        if self._expired:
            raise Invalid("error.token_expired")
        if self._listener:
            await self._listener.finish_turn()
        await self._dialogue.caught_up()
        self._tell_problem()
        utterance = await self._adapter.transcribe(typed.message)
        self._dialogue.answer_typed(replace(utterance, question_id=typed.question_id))

    def _tell_problem(self) -> None:
        problem = self._models.problem
        if problem and problem != self._told_problem:
            self._told_problem = problem
            self._outbox.post("error", message=f"{problem} You can still type.")


async def _race(*loops: Coroutine[None, None, None]) -> None:
    """Ends as the first of them does. A TaskGroup would confuse the server's own cancel scope."""
    tasks = [asyncio.create_task(lease) for lease in loops]
    for task in tasks:
        # Several may hang up at once; asyncio logs any exception that nobody has looked at.
        task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
    try:
        done, _ = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
        done.pop().result()
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
