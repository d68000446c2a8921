"""Whole calls, through the real models."""

import asyncio
from collections.abc import Callable

import numpy as np
import pytest

from tasktalk.adapters.voice.audio import (
    INPUT_HZ,
    OUTPUT_HZ,
    Samples,
    from_pcm,
    resample,
    silence,
    to_pcm,
)
from tasktalk.adapters.voice.call import session as call_session
from tasktalk.adapters.voice.input.transcripts import words_of
from tasktalk.errors import TooFast
from tasktalk.protocol import Reply
from tests.adapters.voice.rig import LONG_REPLY, Caller, ScriptedAssistant
from tests.support.waiting import until

Say = Callable[[str], Samples]
REQUEST = "Remind me to water the garden."


def transcripts(caller: Caller) -> list[str]:
    return [" ".join(words_of(event["text"])) for event in caller.all("transcript")]


async def start_long_reply(caller: Caller) -> None:
    caller.tell("text", message="read my list")
    await caller.next("audio_end")
    caller.tell("played", ms=2_000)


async def test_a_request_is_answered_aloud(
    caller: Caller, say: Say, assistant: ScriptedAssistant
) -> None:
    await caller.play(say(REQUEST), then_quiet_secs=0.4)
    assert (await caller.next("reply"))["spoken"]
    await caller.next("audio_end")
    await caller.play(silence(3 * INPUT_HZ))
    await caller.next("transcript")
    assert transcripts(caller) == ["remind me to water the garden"]
    [turn] = assistant.turns
    assert (turn.style, turn.doubtful, turn.amends) == ("voice", False, False)
    assert turn.sent_at
    assert np.abs(from_pcm(caller.all("audio")[0]["pcm"])[: OUTPUT_HZ // 50]).max() > 0.02


async def test_a_thinking_pause_does_not_split_the_turn(
    caller: Caller, say: Say, assistant: ScriptedAssistant
) -> None:
    await caller.play(say("Put the sleeping bags on,"), then_quiet_secs=1.5)
    await caller.play(say("the shopping list."), then_quiet_secs=2.5)
    await caller.next("reply")
    assert transcripts(caller) == ["put the sleeping bags on the shopping list"]
    assert [turn.amends for turn in assistant.turns] == [False]


async def test_speech_after_an_early_answer_amends_it(
    caller: Caller, say: Say, assistant: ScriptedAssistant
) -> None:
    await caller.play(say(REQUEST), then_quiet_secs=0.4)
    await caller.next("reply")
    await caller.play(say("Tomorrow morning."), then_quiet_secs=2.5)
    assert "number 1" not in (await caller.next("reply"))["reply"]
    assert transcripts(caller) == ["remind me to water the garden tomorrow morning"]
    assert [turn.amends for turn in assistant.turns] == [False, True]


async def test_a_new_request_is_its_own_turn_and_the_unheard_write_is_still_told(
    caller: Caller, say: Say, assistant: ScriptedAssistant
) -> None:
    async with assistant.gate:
        await caller.play(say(REQUEST), then_quiet_secs=0.4)
        await caller.next("caption")
        await caller.play(say("Remind me to call the dentist."))
    await caller.play(silence(3 * INPUT_HZ))
    await caller.next("audio")
    unheard, both = caller.all("reply")
    assert not unheard["spoken"]
    assert both["reply"].startswith(f"{unheard['reply']} Added task number 2")
    assert len(transcripts(caller)) == 2
    assert assistant.log[1] == 0


async def test_stop_just_stops(caller: Caller, say: Say, assistant: ScriptedAssistant) -> None:
    await start_long_reply(caller)
    await caller.play(say("Stop talking."), then_quiet_secs=2.5)
    await caller.next("transcript")
    await caller.hang_up()
    assert caller.kinds("reply", "pause", "resume", "interrupted") == [
        "reply",
        "pause",
        "interrupted",
    ]
    _, heard_chars = assistant.log
    assert isinstance(heard_chars, int)
    assert 0 < heard_chars < len(LONG_REPLY)


async def test_a_sound_with_no_words_only_pauses_the_reply(caller: Caller, say: Say) -> None:
    await start_long_reply(caller)
    await caller.play(say("Ah!"), then_quiet_secs=2.5)
    await caller.next("resume")
    assert caller.kinds("pause", "resume", "interrupted", "caption") == ["pause", "resume"]


async def test_a_noisy_room_makes_no_turn_and_holds_none_open(caller: Caller, say: Say) -> None:
    room = np.random.default_rng(2).normal(0, 0.01, 12 * INPUT_HZ).astype(np.float32)
    request = say(REQUEST)
    room[5 * INPUT_HZ :][: len(request)] += request
    await caller.play(room)
    await caller.next("reply")
    assert transcripts(caller) == ["remind me to water the garden"]


async def test_a_quiet_answer_is_heard(caller: Caller, say: Say) -> None:
    caller.tell("text", message="delete the rice")
    await caller.next("audio_end")
    while (await caller.next("state"))["state"] != "listening":
        pass
    await caller.play(np.pad(say("Yes.") / 15, (INPUT_HZ, 0)), then_quiet_secs=2.5)
    await caller.next("reply")
    assert transcripts(caller) == ["yes"]


async def test_a_long_dump_is_heard_whole(caller: Caller, say: Say) -> None:
    things = ["water the garden", "call the dentist", "pay the electric bill", "wash the car"]
    things += ["write to the landlord", "return the library books", "clean the windows"]
    for thing in things:
        await caller.play(say(f"I also have to {thing} this week."), then_quiet_secs=0.3)
    await caller.play(silence(3 * INPUT_HZ))
    await caller.next("reply")
    [heard] = transcripts(caller)
    assert [thing for thing in things if thing.split()[-1] not in heard] == []


async def test_a_microphone_at_another_rate_that_is_muted_in_mid_turn(
    dial: Callable[..., Caller], say: Say, monkeypatch: pytest.MonkeyPatch
) -> None:
    monkeypatch.setattr(call_session, "STALL_SECS", 0.5)
    caller = dial(sample_rate=44_100)
    pcm = to_pcm(resample(say(REQUEST), INPUT_HZ, 44_100))
    for at in range(0, len(pcm), 1_001):
        caller.put(pcm[at : at + 1_001])
    await caller.next("transcript")
    assert transcripts(caller) == ["remind me to water the garden"]


async def test_a_refused_turn_is_explained_and_cannot_be_amended(
    caller: Caller, say: Say, assistant: ScriptedAssistant
) -> None:
    assistant.failure = TooFast("Slow down a little.", 1)
    await caller.play(say(REQUEST), then_quiet_secs=0.4)
    assert (await caller.next("error"))["message"] == "Slow down a little."
    assistant.failure = None
    await caller.play(say("Tomorrow morning."), then_quiet_secs=2.5)
    await caller.next("reply")
    assert [turn.amends for turn in assistant.turns] == [False]


async def test_an_announcement_waits_for_the_caller_and_their_answer(
    caller: Caller, say: Say, assistant: ScriptedAssistant
) -> None:
    reminder = Reply(conversation_id="c1", reply="Time for tea.", language="en")
    await caller.play(say(REQUEST))
    assistant.untold.put_nowait(reminder)
    await asyncio.sleep(0.2)
    await caller.play(silence(3 * INPUT_HZ))
    assert (await caller.next("reply"))["wrote"]
    await caller.next("audio_end")
    caller.tell("played", ms=60_000)
    assert (await caller.next("reply"))["reply"] == "Time for tea."
    await caller.next("audio_end")
    assert assistant.told == []
    caller.tell("played", ms=60_000)
    assert await until(lambda: assistant.told) == [reminder]


async def test_someone_who_types_has_read_the_reply(
    caller: Caller, assistant: ScriptedAssistant
) -> None:
    await start_long_reply(caller)
    caller.tell("text", message="thanks")
    await caller.next("interrupted")
    await caller.next("reply")
    assert assistant.log == assistant.turns


async def test_a_button_says_which_question_it_answers(
    caller: Caller, assistant: ScriptedAssistant
) -> None:
    caller.tell("text", message="yes", question_id="asked")
    await caller.next("reply")
    assert [turn.question_id for turn in assistant.turns] == ["asked"]


async def test_a_language_with_no_voice_is_answered_in_text(
    caller: Caller, assistant: ScriptedAssistant
) -> None:
    assistant.language = "ur"
    caller.tell("text", message="hello")
    assert (await caller.next("reply"))["spoken"] is False
    assert (await caller.next("state"))["state"] == "listening"
    assert not caller.kinds("audio", "audio_end")
