"""Spoken lists and calls in Urdu, through the real Router."""

from dataclasses import replace
from types import SimpleNamespace

import pytest

from tasktalk.adapters.voice import CallManager
from tasktalk.adapters.voice.audio import INPUT_HZ, silence
from tasktalk.adapters.voice.call import session as call_session
from tasktalk.adapters.voice.engines.interfaces import Transcript
from tasktalk.adapters.voice.engines.local import fetch_local
from tasktalk.adapters.voice.input.transcripts import tidied
from tasktalk.api import Recogniser, RecognitionStream
from tasktalk.plugins.speech import _with_plugins
from tasktalk.settings import Settings
from tests.adapters.voice.rig import PATIENCE_SECS, Caller
from tests.support.waiting import until


@pytest.fixture
async def ring(app, person, tokens, monkeypatch):
    monkeypatch.setattr(call_session, "STALL_SECS", PATIENCE_SECS)
    callers = []

    async def ring(fetch, settings=app.settings, **start):
        calls = CallManager(settings, app.router, tokens, fetch)
        callers.append(caller := Caller(calls, person.id))
        caller.tell("start", token="good", sample_rate=INPUT_HZ, **start)
        await caller.next("ready")
        await until(lambda: (calls._models.in_urdu() if start else calls._models).speech)
        return caller

    yield ring
    for caller in callers:
        await caller.hang_up()


async def test_a_list_with_pauses_is_one_request_and_shows_as_it_grows(ring, speech, say, person):
    caller = await ring(lambda _: lambda: speech)
    await caller.play(say("Add potatoes,"), then_quiet_secs=0.3)
    assert (await caller.next("partial"))["tasks"] == ["potatoes"]
    assert await person.tasks() == {}
    await caller.play(silence(INPUT_HZ))
    await caller.play(say("bananas,"), then_quiet_secs=1.4)
    await caller.play(say("and carrots to the shopping list."), then_quiet_secs=2.5)
    await caller.next("transcript")
    await caller.hang_up()
    stored = {title.lower(): task.list for title, task in (await person.tasks()).items()}
    assert stored == dict.fromkeys(("potatoes", "bananas", "carrots"), "Shopping")
    assert len(caller.all("transcript")) == 1


async def test_an_item_too_unclear_to_hear_does_not_cut_a_list_in_two(ring, speech, say, person):
    alone = Transcript("Mark it.", 0.5, word_chances=(("Mark", 0.2), ("it.", 0.6)))
    together = Transcript("Add plums.", 0.9)
    begun = []

    class Hearing:
        """The second to begin has the later speech by itself; the rest have it all."""

        def __init__(self, cues):
            begun.append(self)

        def feed(self, samples): ...

        def close(self): ...

        async def so_far(self):
            return alone if begun.index(self) == 1 else together

    caller = await ring(
        lambda _: lambda: replace(speech, recogniser=SimpleNamespace(begin=Hearing))
    )
    await caller.play(say("Add plums,"), then_quiet_secs=0.3)
    await caller.next("partial")
    await caller.play(silence(INPUT_HZ // 2))
    await caller.next("reply")
    await caller.play(say("figs,"), then_quiet_secs=1.3)
    alone = Transcript("And leeks to the shopping list.", 0.9)
    together = Transcript("Add plums, figs and leeks to the shopping list.", 0.9)
    await caller.play(say("and leeks to the shopping list."), then_quiet_secs=2.5)
    assert (await caller.next("transcript"))["text"] == together.text
    await caller.hang_up()
    assert [caption["text"] for caption in caller.all("caption")] == ["Add plums.", together.text]
    stored = {title: task.list for title, task in (await person.tasks()).items()}
    assert stored == dict.fromkeys(("plums", "figs", "leeks"), "Shopping")


def test_a_full_stop_between_items_is_taken_for_a_comma():
    assert (
        tidied("Put oats. Brown rice. Tea on the list.") == "Put oats, brown rice, tea on the list."
    )
    assert tidied("Add oats. What's due?") == "Add oats. What's due?"


async def test_a_poorly_heard_title_is_asked_about_unless_it_is_a_product(person):
    asked = await person.say("add oats and blivet to the shopping list", unclear=("blivet",))
    assert (asked.awaiting, await person.tasks()) == ("confirmation", {})
    await person.say("no")
    guessed = await person.say(
        "add oats to the shopping list", unclear=("oats",), guessed=("oats",)
    )
    assert (guessed.awaiting, await person.tasks()) == ("confirmation", {})
    await person.say("no")
    await person.say("add oats to the shopping list", unclear=("oats", "the"), guessed=("the",))
    assert await person.open_titles() == ["oats"]


async def test_an_urdu_call_has_its_own_whisper_and_each_reply_its_languages_voice(ring):
    """An English voice stands in for the Urdu one, and the smallest Whisper for the larger."""
    loaded = []

    def fetch(settings):
        loaded.append((settings.whisper_model, settings.spoken_language))
        return fetch_local(settings)

    settings = Settings(urdu_whisper_model="tiny", urdu_voice="en_US-john-medium")
    caller = await ring(fetch, settings, language="ur")
    for message, language in (("دودھ شامل کرو", "ur"), ("what is on my list?", "en")):
        caller.tell("text", message=message)
        reply = await caller.next("reply")
        assert (reply["language"], reply["spoken"]) == (language, True)
    assert loaded == [("tiny", "ur")]


async def test_a_plug_in_recogniser_is_fed_while_the_person_speaks(ring, speech, say, person):
    fed = []

    class Stream(RecognitionStream):
        def feed(self, pcm):
            fed.append(pcm)

        async def so_far(self):
            return "add oats to the shopping list", 1.0

    class Streaming(Recogniser):
        name = "streaming"

        async def recognise(self, pcm, hints):
            raise AssertionError

        def stream(self, hints):
            return Stream()

    caller = await ring(lambda _: lambda: _with_plugins(speech, Streaming(), None))
    await caller.play(say("Something quite different.")[: INPUT_HZ // 2])
    assert fed
    await caller.play(silence(INPUT_HZ))
    await caller.next("reply")
    assert await person.open_titles() == ["oats"]
