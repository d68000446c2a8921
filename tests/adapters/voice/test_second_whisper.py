"""Which Whispers are loaded, and when the second is asked."""

import asyncio
import threading

import numpy as np
import pytest

from tasktalk.adapters.voice.audio import INPUT_HZ, silence
from tasktalk.adapters.voice.engines.interfaces import Transcript
from tasktalk.adapters.voice.engines.loader import Models
from tasktalk.adapters.voice.engines.local import fetch_local, files
from tasktalk.adapters.voice.engines.local.recogniser import is_in_doubt, likelier_of
from tasktalk.adapters.voice.engines.local.runtime import JOBS_AT_ONCE
from tasktalk.adapters.voice.input.transcripts import words_of
from tasktalk.errors import Unavailable
from tasktalk.protocol import Cues
from tasktalk.settings import Settings
from tests.support.waiting import until


@pytest.mark.parametrize(
    ("given", "names"),
    [
        ({}, ("base.en", "small.en")),
        ({"spoken_language": "fr"}, ("base", "small")),
        ({"second_whisper_model": "none"}, ("base.en", None)),
        ({"whisper_model": "medium"}, ("medium", None)),
        ({"whisper_model": "tiny", "second_whisper_model": "base"}, ("tiny", "base")),
        ({"whisper_model": "models/mine.en", "spoken_language": "fr"}, ("models/mine.en", None)),
        ({"stt": "google", "google_key": "a-key"}, ("base.en", None)),
    ],
)
def test_the_settings_choose_the_whispers(given, names, monkeypatch):
    monkeypatch.delenv("TASKTALK_SECOND_WHISPER_MODEL")
    assert files.whisper_names(Settings(**given)) == names


def test_a_server_with_no_network_goes_on_with_the_multilingual_whisper(tmp_path, monkeypatch):
    def fetch(repo, name):
        raise Unavailable("error.speech_off")

    monkeypatch.setattr(files, "_fetch", fetch)
    monkeypatch.setattr(files, "_converted_folder", lambda size: tmp_path / size)
    (tmp_path / "base").mkdir()
    assert files.best_whisper_folder("base.en") == tmp_path / "base"
    with pytest.raises(Unavailable):
        files.best_whisper_folder("small.en")


@pytest.mark.parametrize(
    ("heard", "is_doubted"),
    [
        (Transcript("Add plums.", 0.95), False),
        (Transcript("Add plums.", 0.6), True),
        (Transcript("Add plums.", 0.85, word_chances=(("Add", 0.99), ("plums.", 0.3))), True),
        (Transcript("Yes.", 0.5), False),
        (Transcript("Ahem.", 0.2), False),
    ],
)
def test_only_poorly_heard_words_are_heard_again(heard, is_doubted):
    assert is_in_doubt(heard) == is_doubted


def test_the_likelier_words_win_and_agreement_counts():
    first = Transcript("Add lemons, right.", 0.6, word_chances=(("lemons,", 0.9), ("right.", 0.9)))
    second = Transcript("Add lemons, rice.", 0.7, word_chances=(("Lemons", 0.4), ("rice.", 0.5)))
    for best in (likelier_of(first, second), likelier_of(second, first)):
        assert (best.text, best.word_chances) == (second.text, (("Lemons", 0.9), ("rice.", 0.5)))


class Mishearing:
    """Stands in for a first Whisper, as no sound is misheard alike on every processor."""

    def __init__(self):
        self.may_answer = threading.Semaphore(0)

    def context(self, cues):
        return None

    def hear(self, samples, context, job):
        assert self.may_answer.acquire(timeout=30)
        return Transcript("Feed the cab.", 0.5)


async def test_the_second_corrects_the_first_unless_others_are_waiting(speech, say, monkeypatch):
    recogniser, first = speech.recogniser, Mishearing()
    monkeypatch.setattr(recogniser, "second", recogniser.first)
    monkeypatch.setattr(recogniser, "first", first)
    sound = np.concatenate([silence(INPUT_HZ // 2), say("Remind me to feed the cat.")])

    async def hear():
        recognition = recogniser.begin(Cues([], None))
        recognition.feed(sound)
        return words_of((await recognition.so_far()).text)[-1]

    calls = [asyncio.create_task(hear()) for _ in range(JOBS_AT_ONCE + 1)]
    await until(speech.is_busy)
    first.may_answer.release()
    [earliest], rest = await asyncio.wait(calls, return_when=asyncio.FIRST_COMPLETED)
    first.may_answer.release(JOBS_AT_ONCE)
    assert earliest.result() == "cab"
    assert "cat" in await asyncio.gather(*rest)
    assert not speech.is_busy()


@pytest.mark.parametrize("can_download", [True, False])
async def test_speech_does_not_wait_for_the_second_to_download(can_download, monkeypatch, caplog):
    downloaded, find = threading.Event(), files.whisper_folder

    def slow_to_come(name):
        if name == "small":
            assert downloaded.wait(60)
            if not can_download:
                raise Unavailable("error.speech_off")
        return find("tiny")

    monkeypatch.setattr(files, "whisper_folder", slow_to_come)
    monkeypatch.setattr(files, "kept_whisper", lambda name: False)
    models = Models(Settings(second_whisper_model="small"), fetch_local)
    models.start()
    await until(lambda: models.speech)
    assert models.speech.recogniser.second is None
    downloaded.set()
    await until(lambda: models.speech.recogniser.second or "no second Whisper" in caplog.text)
    assert (models.speech.recogniser.second is not None, models.problem) == (can_download, None)
    await models.close()
