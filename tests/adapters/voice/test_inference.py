"""How the local models are run: on little sound, and never in the way of other work."""

import asyncio
import threading
from collections.abc import Callable
from typing import Any

import psutil
import pytest

from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, silence
from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.adapters.voice.engines.local import piper, whisper
from tasktalk.adapters.voice.engines.local.encoder import Encoder
from tasktalk.adapters.voice.engines.local.piper import Piper
from tasktalk.adapters.voice.input.transcripts import words_of
from tasktalk.protocol import Cues
from tests.adapters.voice.rig import PATIENCE_SECS, Caller, ScriptedAssistant
from tests.support.waiting import until

Say = Callable[[str], Samples]


@pytest.mark.parametrize("text", ["Lock the front door.", "Never mind.", "Turn on the lights."])
async def test_a_quick_attempt_stops_where_the_speech_does(
    speech: Speech, say: Say, text: str, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(whisper, "CAREFUL", whisper.QUICK)
    recognition = speech.recogniser.begin(Cues([], None))
    recognition.feed(silence(INPUT_HZ // 2))
    recognition.feed(say(text))
    assert words_of((await recognition.so_far()).text) == words_of(text)


@pytest.mark.parametrize(("model", "step"), [(Encoder, "encode"), (Piper, "say")])
async def test_a_typed_turn_is_carried_out_while_a_model_is_stuck(
    caller: Caller,
    dial: Callable[..., Caller],
    assistant: ScriptedAssistant,
    say: Say,
    model: type,
    step: str,
    monkeypatch: pytest.MonkeyPatch,
) -> None:
    entered, freed, run = threading.Event(), threading.Event(), getattr(model, step)

    def stuck(*args: Any) -> Any:
        assert threading.current_thread() is not threading.main_thread()
        entered.set()
        freed.wait(PATIENCE_SECS)
        return run(*args)

    monkeypatch.setattr(model, step, stuck)
    speaking = asyncio.create_task(caller.play(say("Remind me to water the garden."), 2))
    try:
        assert await asyncio.to_thread(entered.wait, PATIENCE_SECS)
        assistant.language = "ur"  # It has no voice, so the reply needs no model.
        typist = dial("bob")
        typist.tell("text", message="put rice on the list")
        assert (await typist.next("reply"))["wrote"]
    finally:
        freed.set()
        await speaking


async def test_a_voice_that_has_been_quiet_gives_memory_back_and_still_speaks(
    speech: Speech, monkeypatch: pytest.MonkeyPatch
) -> None:
    voice, resident = speech.voice_for("en"), psutil.Process().memory_info
    voice.rest()
    voice.say("milk and eggs and bread, " * 6)
    busy = resident().rss
    monkeypatch.setattr(piper, "REST_AFTER_SECS", 0)
    assert [phrase async for phrase in voice.stream("Added")]
    await until(lambda: resident().rss < busy - 20e6)
    assert len(voice.say("Still here."))
