"""Calls whose sound goes to the real Gemini client, against a loopback fake."""

import io
import wave

import pytest

from tasktalk.adapters.voice.audio import INPUT_HZ
from tasktalk.adapters.voice.engines.providers import with_providers
from tasktalk.app import App
from tasktalk.settings import Settings
from tests.support.fake_llms import KEY, FakeGemini, calling
from tests.support.person import Person

REQUEST = "Remind me to water the garden."
HEARD = "Remind me to water the gardenias."
ADD = calling("task", "add", titles=["water the gardenias"], spoken_words=HEARD)
SOUND = b"any sound"


@pytest.fixture
def gemini():
    with FakeGemini() as fake:
        yield fake


@pytest.fixture
async def ann(gemini, tmp_path):
    async with App(Settings(data_dir=tmp_path, stt="gemini", **gemini.settings)) as app:
        yield await Person.join(app, "ann")


@pytest.fixture
def assistant(ann):
    return ann.app.router


@pytest.fixture
def speech(speech, ann):
    return with_providers(speech, ann.app.settings)


def secs_of(asked):
    with wave.open(io.BytesIO(asked.messages[-1][1])) as wav:
        return wav.getnframes() / wav.getframerate()


async def test_a_turn_with_a_pause_is_one_call_that_gives_the_transcript(caller, say, gemini, ann):
    gemini.will(ADD)
    start, rest = say("Remind me to,"), say("water the garden.")
    await caller.play(start, then_quiet_secs=1.3)
    await caller.play(rest, then_quiet_secs=2.5)

    assert (await caller.next("transcript"))["text"] == HEARD
    assert caller.all("caption")[-1]["text"] == HEARD
    assert await ann.open_titles() == ["water the gardenias"]
    [asked] = gemini.asked
    assert secs_of(asked) > (len(start) + len(rest)) / INPUT_HZ
    assert all("spoken_words" in tool["required"] for tool in asked.tools.values())

    gemini.will(calling("chat", "greet"))
    caller.tell("text", message="hello")
    await caller.next("reply")
    await caller.hang_up()
    assert gemini.asked[-1].messages[0] == ("user", HEARD)
    assert "spoken_words" not in gemini.asked[-1].tools["task"]["properties"]


async def test_an_amended_turn_is_heard_whole(caller, say, gemini, ann):
    whole = "Remind me to water the gardenias tomorrow at five."
    gemini.will(ADD)
    gemini.will((ADD[0], ADD[1] | {"when": "tomorrow at five", "spoken_words": whole}))
    await caller.play(say(REQUEST), then_quiet_secs=0.7)
    await caller.next("reply")
    await caller.play(say("Tomorrow at five."), then_quiet_secs=2.5)

    assert (await caller.next("transcript"))["text"] == whole
    assert [bool(task.due) for task in (await ann.tasks()).values()] == [True]
    assert secs_of(gemini.asked[1]) > secs_of(gemini.asked[0]) + 1


async def test_a_barge_in_needs_no_call(caller, say, gemini, ann):
    await ann.has("write to the landlord", "ring the bank", "paint the fence")
    gemini.will(calling("task", "read"))
    caller.tell("text", message="read my list")
    await caller.next("audio_end")
    caller.tell("played", ms=0)
    await caller.play(say("Stop."), then_quiet_secs=1.5)

    await caller.next("interrupted")
    await caller.hang_up()
    assert (len(gemini.asked), len(caller.all("reply"))) == (1, 1)


async def test_whisper_and_the_embedded_brain_stand_in(caller, say, gemini, ann, caplog):
    gemini.will(status=503)
    await caller.play(say(REQUEST), then_quiet_secs=2.5)

    assert (await caller.next("transcript"))["text"].lower() == REQUEST.lower()
    assert await ann.open_titles() == ["water the garden"]
    assert "HTTP 503" in caplog.text
    assert KEY not in caplog.text


@pytest.mark.parametrize("transcript", [None, " ", "add tea\0", "tea " * 2000, "what is due"])
async def test_calls_need_a_transcript_that_bears_them_out(gemini, ann, transcript):
    gemini.will(calling("task", "add", titles=["tea"], spoken_words=transcript))
    await ann.say(REQUEST, wav=SOUND)
    assert await ann.open_titles() == ["water the garden"]


@pytest.mark.parametrize(("status", "titles"), [(200, ["water the gardenias"]), (503, [])])
async def test_doubtful_words_are_acted_on_only_if_gemini_heard_them(gemini, ann, status, titles):
    gemini.will(ADD, status=status)
    await ann.say(REQUEST, wav=SOUND, doubtful=True)
    assert await ann.open_titles() == titles


@pytest.mark.parametrize(("overheard", "left"), [("Yes.", []), ("What is due?", ["tea"])])
async def test_a_yes_must_be_heard_on_this_machine_too(gemini, ann, overheard, left):
    await ann.has("tea")
    gemini.will(calling("task", "delete", targets=["tea"]))
    await ann.say("delete tea")
    gemini.will(calling("confirmation", "yes", spoken_words="Yes."))
    await ann.say(overheard, wav=SOUND)
    assert await ann.open_titles() == left
