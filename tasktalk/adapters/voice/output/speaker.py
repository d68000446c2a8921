"""Delivers one call's replies: in turn, never over the caller, and able to stop at once."""

import asyncio
import logging
from collections import deque
from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass, field

from tasktalk.adapters.voice.audio import OUTPUT_HZ, to_pcm
from tasktalk.adapters.voice.call.floor import Floor
from tasktalk.adapters.voice.call.transport import Outbox
from tasktalk.adapters.voice.engines.interfaces import Phrase
from tasktalk.adapters.voice.output.playback import Playback
from tasktalk.protocol import Reply

log = logging.getLogger(__name__)

CHUNK_SAMPLES = OUTPUT_HZ // 5
MAX_AHEAD_SECS = 30
POLL_SECS = 0.05
MAX_UNTOLD = 3
GIST_CHARS = 30


@dataclass
class _Delivery:
    reply: Reply
    prompted: bool = True
    recap: list[str] = field(default_factory=list)
    """Earlier writes that the caller never heard about, said first."""
    shown: bool = False
    heard_chars: int = 0
    over: asyncio.Event = field(default_factory=asyncio.Event)

    @property
    def as_said(self) -> Reply:
        return self.reply.model_copy(update={"reply": " ".join([*self.recap, self.reply.reply])})

    def untold(self, taken_back: bool) -> list[str]:
        """A write is told once half its report, or the gist of a long one, has been heard."""
        writes = [*self.recap, self.reply.reply] if self.reply.wrote else self.recap
        start = 0
        for index, text in enumerate(writes):
            if self.heard_chars < start + min(len(text) / 2, GIST_CHARS):
                return (self.recap if taken_back else writes)[index:]
            start += len(text) + 1
        return []

    @property
    def own_heard_chars(self) -> int:
        return max(0, self.heard_chars - sum(len(text) + 1 for text in self.recap))


class Speaker:
    def __init__(
        self, outbox: Outbox, synthesize: Callable[[Reply], AsyncGenerator[Phrase, None]]
    ) -> None:
        self.playback = Playback("")
        """Of the reply being spoken, or the last one."""
        self._outbox = outbox
        self._synthesize = synthesize
        self._answers: deque[_Delivery] = deque()
        self._announcements: deque[_Delivery] = deque()
        self._current: tuple[_Delivery, asyncio.Task[None]] | None = None
        self._dropped: list[_Delivery] = []
        self._untold: list[str] = []
        self._floor = Floor()
        self._state = "listening"
        self._closed = False

    @property
    def playing(self) -> bool:
        return self._current is not None and self._current[0].shown

    @property
    def busy(self) -> bool:
        return bool(self._current or self._answers or self._floor.answers_due)

    def expect_answer(self) -> None:
        """Holds announcements back until `answer` is called."""
        self._floor.answers_due += 1
        self._advance()

    def answer(self, reply: Reply | None) -> None:
        """None: the turn turned out to have no reply."""
        self._floor.answers_due -= 1
        if reply:
            self._answers.append(_Delivery(reply, recap=self._untold[-MAX_UNTOLD:]))
            self._untold = []
        self._advance()

    async def announce(self, reply: Reply) -> None:
        """Returns once it has been said, or the caller has cut in on it."""
        self._announcements.append(delivery := _Delivery(reply, prompted=False))
        self._advance()
        await delivery.over.wait()

    def yield_floor(self) -> None:
        """The caller may be speaking: no reply starts until `take_floor`."""
        self._floor.caller_starts()

    def take_floor(self) -> None:
        self.resume()
        self._floor.caller_stops()
        self._advance()

    def pause(self) -> None:
        if self.playing and not self.playback.paused:
            self.playback.pause()
            self._outbox.post("pause")

    def resume(self) -> None:
        if self.playing and self.playback.paused:
            self.playback.resume()
            self._outbox.post("resume")

    def mark_read(self) -> None:
        """Someone who types has the reply's text before them, however little was played."""
        if self._current and self.playing:
            self._current[0].heard_chars = len(self.playback.text)

    def drop(self) -> int | None:
        """Stops for good. If that cuts the last answer short, says how much of it was heard."""
        dropped = list(self._answers)
        self._answers.clear()
        if self._current:
            (delivery, task), self._current = self._current, None
            task.cancel()
            if delivery.shown:
                self.playback.pause()
                delivery.heard_chars = max(delivery.heard_chars, self.playback.heard_chars)
                self._outbox.post("interrupted")
                delivery.over.set()
            if delivery.prompted:
                dropped.insert(0, delivery)
            elif not delivery.shown:
                self._announcements.appendleft(delivery)
        self._dropped += dropped
        self._advance()
        if dropped and dropped[-1].own_heard_chars < len(dropped[-1].reply.reply):
            return dropped[-1].own_heard_chars
        return None

    def account_for_dropped(self, last_taken_back: bool) -> None:
        """Shows the answers that were never begun, and keeps their writes for the next one."""
        dropped, self._dropped = self._dropped, []
        for delivery in dropped:
            taken_back = last_taken_back and delivery is dropped[-1]
            self._untold += delivery.untold(taken_back)
            if not delivery.shown and not taken_back:
                self._show(delivery, spoken=False)

    def close(self) -> None:
        self._closed = True
        if self._current:
            self._current[1].cancel()

    def _advance(self) -> None:
        turn = self._floor.next_up(has_answer=bool(self._answers))
        waiting = self._answers if turn == "answer" else self._announcements
        if turn and waiting and not (self._current or self._closed):
            delivery = waiting.popleft()
            self._current = delivery, asyncio.create_task(self._deliver(delivery))
        has_more = bool(self._current or self._answers)
        state = self._floor.holder(is_playing=self.playing, has_more=has_more).value
        if state != self._state:
            self._state = state
            self._outbox.post("state", state=state)

    async def _deliver(self, delivery: _Delivery) -> None:
        try:
            async with aclosing(self._synthesize(delivery.as_said)) as phrases:
                async for phrase in phrases:
                    await self._play(delivery, phrase)
        except Exception:
            log.exception("A reply could not be spoken")
            self._outbox.post("error", message="Sorry, I couldn't say that aloud.")
        if delivery.shown:
            self._outbox.post("audio_end")
            await self._played_down_to(0)
        else:
            self._show(delivery, spoken=False)
        delivery.over.set()
        self._current = None
        self._advance()

    async def _play(self, delivery: _Delivery, phrase: Phrase) -> None:
        if not delivery.shown:
            await self._floor.wait_for_caller()
            self.playback = Playback(delivery.as_said.reply)
            self._show(delivery, spoken=True)
            self._advance()
        self.playback.add(phrase)
        for start in range(0, len(phrase.samples), CHUNK_SAMPLES):
            await self._outbox.send_audio(to_pcm(phrase.samples[start : start + CHUNK_SAMPLES]))
        await self._played_down_to(MAX_AHEAD_SECS)

    async def _played_down_to(self, secs: float) -> None:
        # Polled, because a pause or a report from the client can move the moment either way.
        while self.playback.paused or self.playback.buffered_secs > secs:  # noqa: ASYNC110
            await asyncio.sleep(POLL_SECS)

    def _show(self, delivery: _Delivery, spoken: bool) -> None:
        delivery.shown = True
        self._outbox.post("reply", **delivery.as_said.model_dump(mode="json"), spoken=spoken)
