"""What the caller does, and what is measured. A time is infinite if the thing never happened."""

import asyncio
import itertools
import math
import random
import time
from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from benchmarks.voice.caller import Caller, Event
from benchmarks.voice.clips import Clip
from benchmarks.voice.marks import latest_marks
from benchmarks.voice.systems import System
from tasktalk.adapters.voice.audio import OUTPUT_HZ

AUDIBLE = 0.02
WATCH_SECS = 0.6
"""How long a reply is followed, to see whether it runs dry after its first words."""
INTERRUPT_AFTER_SECS = 0.7
ROUND_SECS = 8


@dataclass(frozen=True)
class Answer:
    heard: str = ""
    secs: float = math.inf
    stages_secs: tuple[float, ...] = ()


async def answer(system: System, clip: Clip) -> Answer:
    async with system.call(clip) as caller:
        try:
            heard, ended_at, sounded_at = await _ask(caller, clip)
        except TimeoutError:
            return Answer()
    moments = [ended_at, *latest_marks(system.log, before=sounded_at), sounded_at]
    return Answer(heard, sounded_at - ended_at, tuple(np.diff(moments).tolist()))


async def transcript(system: System, clip: Clip) -> str:
    async with system.call(clip) as caller:
        began_at = caller.say(clip.samples)
        with suppress(TimeoutError):
            await caller.first("caption", after=began_at + clip.ends_secs)
        return _words(caller, began_at)


async def barge_in(system: System, clip: Clip) -> float:
    """From the start of the caller's word to the order to stop playing."""
    secs = math.inf
    async with system.call(clip) as caller:
        asked_at = time.monotonic()
        await caller.tell("text", message="what's on my to-do list?")
        await caller.first("audio", after=asked_at)
        await asyncio.sleep(INTERRUPT_AFTER_SECS)
        began_at = caller.say(clip.samples)
        with suppress(TimeoutError):
            stopped = await caller.first("pause", "interrupted", after=began_at)
            secs = stopped.at - began_at - clip.starts_secs
            await caller.first("caption", "resume", after=began_at)  # Leaves the cores idle.
    return secs


async def crowd(system: System, clips: list[Clip], calls: int) -> list[float]:
    """Answer times when each of so many open calls makes a request at some moment of each round."""

    async def one_call(clip: Clip, wait_secs: float) -> float:
        async with system.call(clip) as caller:
            stay = asyncio.create_task(asyncio.sleep(ROUND_SECS + clip.ends_secs))
            await asyncio.sleep(wait_secs)
            try:
                _, ended_at, sounded_at = await _ask(caller, clip)
            except TimeoutError:
                return math.inf
            finally:
                await stay
            return sounded_at - ended_at

    chance, in_turn, times = random.Random(calls), itertools.cycle(clips), []
    while len(times) < len(clips):
        waits_secs = [chance.uniform(0, ROUND_SECS) for _ in range(calls)]
        times += await asyncio.gather(*(one_call(next(in_turn), secs) for secs in waits_secs))
    return times


async def _ask(caller: Caller, clip: Clip) -> tuple[str, float, float]:
    """What was heard, when the speech ended, and when the reply sounded."""
    began_at = caller.say(clip.samples)
    ended_at = began_at + clip.ends_secs
    caption = await caller.first("caption", after=ended_at)
    await caller.first("audio", after=caption.at)
    with suppress(TimeoutError):
        await caller.first("audio_end", after=caption.at, within_secs=WATCH_SECS)
    return _words(caller, began_at), ended_at, _sounded_at(caller.got("audio", after=caption.at))


def _sounded_at(audio: list[Event]) -> float:
    """A reply is charged for any silence that it opens with, and for running dry."""
    due_secs = np.cumsum([0, *(len(event.sound) for event in audio[:-1])]) / OUTPUT_HZ
    could_start_at = max(event.at - secs for event, secs in zip(audio, due_secs, strict=True))
    audible = np.abs(np.concatenate([event.sound for event in audio])) > AUDIBLE
    return float(could_start_at + audible.argmax() / OUTPUT_HZ)


def _words(caller: Caller, since: float) -> str:
    turns: list[str] = []
    for caption in caller.got("caption", after=since):
        turns = [*(turns[:-1] if caption.fields["amends"] else turns), caption.fields["text"]]
    return " ".join(turns)
