"""Decides who may speak in a call: the caller, an answer, or news."""

import asyncio
from enum import Enum
from typing import Literal


class Holder(Enum):
    """The values are the states that a client is told."""

    CALLER = "listening"
    ANSWER_DUE = "thinking"
    REPLY = "speaking"


class Floor:
    """The caller always wins. Then comes an answer, and news only when no answer is on its way."""

    def __init__(self) -> None:
        self.answers_due = 0
        self._is_free = asyncio.Event()
        self._is_free.set()

    def caller_starts(self) -> None:
        self._is_free.clear()

    def caller_stops(self) -> None:
        self._is_free.set()

    async def wait_for_caller(self) -> None:
        await self._is_free.wait()

    def next_up(self, *, has_answer: bool) -> Literal["answer", "news"] | None:
        """What may start now, if nothing is being said."""
        if not self._is_free.is_set() or (self.answers_due and not has_answer):
            return None
        return "answer" if has_answer else "news"

    def holder(self, *, is_playing: bool, has_more: bool) -> Holder:
        if is_playing:
            return Holder.REPLY
        is_waited_for = has_more or self.answers_due > 0
        return Holder.ANSWER_DUE if is_waited_for and self._is_free.is_set() else Holder.CALLER
