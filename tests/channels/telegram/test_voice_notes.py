import pytest
from piper import PiperVoice, SynthesisConfig

from tasktalk.adapters.voice import notes
from tasktalk.adapters.voice.engines.local import fetch_local
from tasktalk.adapters.voice.engines.local.files import voice_files
from tasktalk.adapters.voice.input.audio_capture import as_wav
from tasktalk.channels.telegram import opus
from tasktalk.protocol import Reply
from tasktalk.settings import Settings


@pytest.fixture(scope="module")
def speech():
    return fetch_local(Settings())()


@pytest.fixture
def voice_notes(app, speech):
    app.calls.notes.models.speech = speech
    return app.calls.notes


def spoken(text):
    voice = PiperVoice.load(*voice_files(Settings().voice))
    chunks = voice.synthesize(text, SynthesisConfig(noise_scale=0, noise_w_scale=0))
    pcm = b"".join(chunk.audio_int16_bytes for chunk in chunks)
    return opus.from_wav(as_wav(pcm, voice.config.sample_rate))


def silence(secs):
    return opus.from_wav(as_wav(bytes(32_000 * secs)))


async def test_a_voice_note_is_answered_in_text_and_aloud(fake, chat, person, voice_notes):
    note = fake.voice(chat.id, spoken("Add coffee to my shopping list."))
    heard, reply, aloud = await chat.send(note)

    assert "coffee" in heard["text"].lower()
    assert "coffee" in reply["text"].lower()
    assert aloud["voice"]["duration"] >= 1
    await chat.send(note)
    assert [title.lower() for title in await person.open_titles()] == ["coffee"]


async def test_a_reply_with_no_voice_or_too_long_is_not_spoken(voice_notes):
    for text, language in (("ہو گیا", "ur"), ("Done. " * 300, "en")):
        reply = Reply(conversation_id="", reply=text, language=language)
        assert await voice_notes.speak(reply) is None


async def test_a_bad_note_is_refused_with_its_cause(fake, chat, voice_notes, monkeypatch):
    monkeypatch.setattr(notes, "MAX_SECS", 2)
    causes = {
        "no words": fake.voice(chat.id, silence(1)),
        "can't play": fake.voice(chat.id, b"not a recording"),
        "at most 2 seconds": fake.voice(chat.id, silence(3), duration=1),
        "at most 120 seconds": fake.voice(chat.id, b"", duration=121),
        "at most 5 MB": fake.voice(chat.id, b"", file_size=5_000_001),
    }
    for cause, reply in zip(causes, await chat.send(*causes.values()), strict=True):
        assert cause in reply["text"]


async def test_without_speech_a_note_is_told_so(fake, chat):
    [reply] = await chat.send(fake.voice(chat.id, silence(1)))
    assert reply["text"] == "Speech is switched off on this server."
