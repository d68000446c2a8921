"""The public names, and the code in docs/extending.md."""

import inspect
import io
import re
import runpy
import sys
import time
import wave
from importlib import import_module
from types import SimpleNamespace

import pytest

from tasktalk import api, testing
from tasktalk.adapters.voice.audio import OUTPUT_HZ, silence, to_pcm
from tasktalk.adapters.voice.engines.interfaces import Phrase, Speech, Transcript
from tasktalk.adapters.voice.input.audio_capture import as_wav
from tasktalk.app import App
from tasktalk.services import news
from tasktalk.settings import OWNER, Settings
from tests.support.api import ORIGIN, client_for
from tests.support.person import Person
from tests.support.waiting import until

PUBLIC = """
    AuthenticatedUser Brain Call Channel Cues Draft Expert Formatter Host Language ModalityAdapter
    PlainFormatter Prompt Recogniser RecognitionStream Refusal Reply Request Result Synthesiser
    Task TextFormatter Turn Utterance VoiceFormatter Words embed
"""


def test_the_public_names_are_these_and_the_manual_has_each(manual):
    assert api.__all__ == PUBLIC.split()
    assert testing.__all__ == ["AdapterConformance"]
    members = [name for kind in (api.Host, api.Turn, api.Channel) for name in vars(kind)]
    names = [*api.__all__, *testing.__all__, *(one for one in members if one[0] != "_")]
    assert [name for name in names if not re.search(rf"`{name}\b", manual)] == []


def test_a_program_adds_a_task_and_is_reminded(manual, tmp_path, monkeypatch):
    printed, real_time = [], time.time
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(time, "time", lambda: real_time() + 61 * len(printed))

    runpy.run_module("program", {"print": printed.append})

    assert printed[0].lower().startswith("added stretch")
    assert printed[1].lower() == "reminder: stretch."


async def test_the_channel_is_short_and_answers_only_a_tokens_own_user(manual, app):
    client = await client_for(app)
    await app.accounts.ensure_user("bob")

    answer = await client.post("/board", json={"text": "add milk"})
    as_bob = await client.post(f"{ORIGIN}/api/bob/board", json={"text": "add tea"})
    too_long = await client.post("/board", json={"text": "x" * 4001})
    del client.headers["Authorization"]
    unsigned = await client.post("/board", json={"text": "add tea"})

    assert "MILK" in answer.json()
    assert [one.status_code for one in (as_bob, too_long, unsigned)] == [403, 422, 401]
    assert await Person(app, "ann").open_titles() == ["milk"]
    assert len(inspect.getsource(import_module("board")).splitlines()) < 40


async def test_the_channel_links_a_screen_and_words_its_reminders(manual, app, capsys):
    client, ann, links = await client_for(app), Person(app, "ann"), app.parts.links
    code = links.code_for((await ann.write(links.offer)).id)
    await client.post(f"{ORIGIN}/board/link", json={"code": code, "screen": "hall"})
    [task] = await ann.has("pills")
    due = {"outcome": "reminder.due", "tasks": [task.model_dump()], "count": 1, "unlisted": 0}

    await ann.write(lambda scope: news.tell(scope, news.News(results=[due])))
    app.jobs.start()

    assert await until(lambda: capsys.readouterr().out) == "hall: Reminder: PILLS.\n"


def test_the_adapter_conforms(manual):
    suite = import_module("test_pager").TestPager()
    for name in dir(suite):
        if name.startswith("test_"):
            getattr(suite, name)()


async def test_the_expert_counts_for_each_user_and_asks_before_forgetting(manual, app, person):
    other = await Person.join(app)
    await person.say("log a watering for the cactus")
    assert (await person.say("log a watering for the cactus")).reply.startswith("That makes 2")
    assert (await other.say("log a watering for the cactus")).reply.startswith("That makes 1")

    assert (await person.say("forget my waterings")).awaiting == "confirmation"
    assert (await person.say("yes")).reply == "Forgotten."
    assert (await person.say("log a watering for the cactus")).reply.startswith("That makes 1")


async def test_the_brain_is_chosen_by_name_and_the_embedded_one_stands_by(manual, tmp_path):
    async with App(Settings(data_dir=tmp_path, brain="terse")) as app:
        ann = await Person.join(app)
        replies = [await ann.say(text, explain=True) for text in ("+tea rice", "add milk")]

        assert [reply.trace.brain for reply in replies] == ["terse", "embedded"]
        assert await ann.open_titles() == ["tea", "rice", "milk"]


class LocalSpeech:
    """In place of the local models."""

    def begin(self, cues):
        async def so_far():
            return Transcript("add bread", 0.9)

        return SimpleNamespace(feed=lambda _: None, so_far=so_far, close=lambda: None)

    def speaks(self, language):
        return True

    async def stream(self, text):
        yield Phrase(silence(OUTPUT_HZ // 2), len(text))


@pytest.mark.parametrize(
    ("works", "words", "secs"), [(True, "add milk", 1), (False, "add bread", 0.5)]
)
async def test_speech_providers_are_chosen_by_name_and_local_ones_stand_by(
    manual, tmp_path, monkeypatch, works, words, secs
):
    async def transcribe(pcm, hints):
        assert works
        assert (round(len(pcm) / 32_000), hints) == (2, ["To-do"])
        return "add milk"

    async def speak(sentence):
        assert works
        return to_pcm(silence(16_000))

    local = Speech(lambda: lambda _: 1.0, LocalSpeech(), LocalSpeech())
    monkeypatch.setattr(
        "tasktalk.adapters.voice.engines.providers.fetch_local", lambda _: lambda: local
    )
    monkeypatch.setitem(sys.modules, "engine", SimpleNamespace(transcribe=transcribe, speak=speak))

    async with api.embed(data_dir=tmp_path, speech=True, stt="engine", tts="engine") as host:
        blank = api.Utterance(user_id=OWNER, conversation_id=await host.conversation(OWNER))
        heard = await host.hear(as_wav(to_pcm(silence(32_000)), 16_000), blank)
        wav = await host.speak(
            await host.word(OWNER, await host.respond(heard), api.VoiceFormatter)
        )

    assert heard.text == words
    with wave.open(io.BytesIO(wav)) as sound:
        assert sound.getnframes() == secs * sound.getframerate()
