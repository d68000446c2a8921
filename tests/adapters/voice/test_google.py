"""Google's real speech clients, against a loopback fake."""

import asyncio
import json
import logging
import sys

import numpy as np
import pytest
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric import rsa

from tasktalk.adapters.voice.audio import FRAME_SAMPLES, FRAME_SECS, from_pcm, silence, to_pcm
from tasktalk.adapters.voice.engines import fallback
from tasktalk.adapters.voice.engines.providers import with_providers
from tasktalk.adapters.voice.input.transcripts import words_of
from tasktalk.adapters.voice.output.sentences import sentences
from tasktalk.errors import Invalid, Unavailable
from tasktalk.protocol import Cues
from tasktalk.settings import Settings, load_settings
from tests.adapters.voice.rig import PATIENCE_SECS
from tests.support.fake_google import KEY, LEVEL, VOICE_PCM, FakeGoogle

REQUEST = "Remind me to water the garden."
URDU_VOICE = "ur-IN-Chirp3-HD-Kore"
LOUD, QUIET = np.full(FRAME_SAMPLES, 0.3, np.float32), silence(FRAME_SAMPLES)
NO_CUES = Cues([], None)


@pytest.fixture
async def google(caplog):
    caplog.set_level(logging.DEBUG, "tasktalk")
    async with FakeGoogle() as fake:
        yield fake
    assert KEY not in "".join(map(logging.Formatter().format, caplog.get_records("call")))


@pytest.fixture
def speech(speech, google):
    return with_providers(speech, Settings(**google.settings, google_urdu_voice=URDU_VOICE))


def feed(recognition, frame, secs):
    frames = [frame] * round(secs / FRAME_SECS)
    for one in frames:
        recognition.feed(one)
    return to_pcm(np.concatenate(frames))


def sound_of(caller):
    return from_pcm(b"".join(event["pcm"] for event in caller.all("audio")))


async def test_a_turn_is_heard_and_answered_by_google(caller, say, google, assistant):
    google.words = "Remind me to water the gardenias."
    await caller.play(say(REQUEST), then_quiet_secs=2.5)
    reply = await caller.next("reply")
    await caller.next("audio_end")

    assert [turn.text for turn in assistant.turns] == [google.words]
    assert (google.heard[-1].language, google.heard[-1].hints) == ("en-US", ["To-do", "Shopping"])
    assert google.said == [("en-US-Chirp3-HD-Kore", reply["reply"])]
    assert np.allclose(sound_of(caller), from_pcm(VOICE_PCM), atol=1e-4)


async def test_a_barge_in_cancels_the_voice(caller, say, google):
    google.hangs = True
    caller.tell("text", message="read my list")
    await caller.next("audio")
    google.hangs, google.words = False, "Stop."
    await caller.play(say("Stop."), then_quiet_secs=1.5)

    await caller.next("interrupted")
    await asyncio.wait_for(google.cancelled.wait(), PATIENCE_SECS)
    assert caller.kinds("pause", "interrupted", "error") == ["pause", "interrupted"]


async def test_closing_a_stream_between_two_sounds_cancels_it(speech, google):
    google.hangs = True
    phrases = speech.voice_for("en").stream("Added milk. Added tea.")
    await anext(phrases)
    await phrases.aclose()

    await asyncio.wait_for(google.cancelled.wait(), PATIENCE_SECS)
    assert len(google.said) == 1


async def test_the_local_models_take_over_a_turn(caller, say, google, assistant, caplog):
    google.fails_after = 0
    await caller.play(say(REQUEST), then_quiet_secs=2.5)
    assert (await caller.next("reply"))["spoken"]
    await caller.next("audio_end")

    assert [words_of(turn.text) for turn in assistant.turns] == [words_of(REQUEST)]
    assert np.abs(sound_of(caller)).max() > 2 * LEVEL / 32768
    assert not caller.all("error")
    assert caplog.text.count("PermissionDenied") == 2


async def test_urdu_has_its_own_voice_and_falls_back_to_text(caller, google, assistant):
    assistant.language = "ur"
    caller.tell("text", message="hello")
    await caller.next("audio_end")
    assert google.said == [(URDU_VOICE, "Very well.")]

    await google.stop()
    caller.tell("text", message="hello")
    assert "aloud" in (await caller.next("error"))["message"]
    assert not (await caller.next("reply"))["spoken"]


async def test_the_local_voice_resumes_at_the_broken_sentence(speech, google, monkeypatch):
    google.fails_after, resumed = 1, []
    piper = speech.synthesiser.stream
    monkeypatch.setattr(speech.synthesiser, "stream", lambda t: resumed.append(t) or piper(t))
    text = "Added milk. Added tea. Okay."

    ends = [phrase.end_char async for phrase in speech.voice_for("en").stream(text)]

    assert resumed == ["Added tea. Okay."]
    assert ends == sorted(ends)
    assert ends[-1] == len(text)


@pytest.mark.parametrize(("rest_secs", "tries"), [(3600, 1), (0, 2)])
async def test_a_failed_provider_rests(speech, google, monkeypatch, rest_secs, tries):
    monkeypatch.setattr(fallback, "REST_SECS", rest_secs)
    google.fails_after = 0
    for _ in range(2):
        assert [phrase async for phrase in speech.voice_for("en").stream("Added")]
    assert len(google.said) == tries


async def test_a_service_that_hangs_is_given_up(speech, google, caplog):
    google.hangs = True
    hasty = with_providers(speech, Settings(**google.settings | {"google_timeout_secs": 0.05}))
    assert [phrase async for phrase in hasty.voice_for("en").stream("Added")]
    assert "TimeoutError" in caplog.text


async def test_a_short_stretch_is_heard_again_and_a_long_one_once(speech, google):
    google.words = "Tea."
    recognition = speech.recogniser.begin(NO_CUES)
    start = feed(recognition, LOUD, 1) + feed(recognition, QUIET, 0.1)
    assert (await recognition.so_far()).text == "Tea."
    more = feed(recognition, LOUD, 4) + feed(recognition, QUIET, 0.1)
    assert (await recognition.so_far()).text == "Tea."
    end = feed(recognition, LOUD, 1)
    assert (await recognition.so_far()).text == "Tea. Tea."
    assert [stream.pcm for stream in google.heard] == [start, start + more, end]


async def test_endless_speech_and_many_cues_stay_within_the_limits(speech, google):
    google.words, google.confidence = "Tea.", 0
    cues = Cues(["x" * 101, *(f"{number} {'چائے' * 20}" for number in range(1000))], "confirmation")
    recognition = speech.recogniser.begin(cues)
    pcm = feed(recognition, LOUD, 310)

    assert (await recognition.so_far()).confidence == 0.5
    assert sum(len(stream.pcm) for stream in google.heard) == len(pcm)
    assert google.heard[0].hints[:3] == ["yes", "no", cues.phrases[1]]


@pytest.mark.parametrize("text", ["Done. 5.30 it is!", "چائے، " * 900, "a b " * 2000, "ب" * 4000])
def test_sentences_are_short_and_lose_nothing(text):
    pieces = [piece[0] for piece in sentences(text)]
    assert max(map(len, pieces)) < 310
    assert "".join(pieces).replace(" ", "") == text.replace(" ", "")


async def test_a_service_account_is_used_only_over_tls(speech, google, tmp_path, caplog):
    pem = rsa.generate_private_key(65537, 2048).private_bytes(
        serialization.Encoding.PEM, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    url, file = f"https://{google.address}", tmp_path / "account.json"
    account = {"client_email": "a@example.com", "token_uri": url, "private_key": pem.decode()}
    settings = Settings(**google.settings | {"google_tts_url": url, "google_credentials": file})
    file.write_text(json.dumps(account | {"private_key": KEY}))
    with pytest.raises(Unavailable, match="TASKTALK_GOOGLE_CREDENTIALS"):
        with_providers(speech, settings)

    file.write_text(json.dumps(account))
    voice = with_providers(speech, settings).voice_for("en")
    assert [phrase async for phrase in voice.stream("Added")]
    assert "ServiceUnavailable" in caplog.text  # The fake speaks no TLS.


def test_only_a_chosen_provider_needs_its_client(speech, google, monkeypatch):
    for module in ("recogniser", "voice"):
        monkeypatch.setitem(sys.modules, f"tasktalk.adapters.voice.engines.google.{module}", None)
    assert with_providers(speech, Settings()).recogniser is speech.recogniser
    with pytest.raises(Unavailable, match=r"tasktalk\[google\]"):
        with_providers(speech, Settings(**google.settings))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("STT", "gemini"),
        ("STT", "google"),
        ("TTS", "google"),
        ("GOOGLE_KEY", f"{KEY}\n"),
        ("GOOGLE_VOICE", "en-US-Wavenet-A"),
        ("GOOGLE_STT_URL", "http://speech.invalid"),
    ],
)
def test_a_bad_setting_is_named(monkeypatch, name, value):
    monkeypatch.setenv(f"TASKTALK_{name}", value)
    with pytest.raises(Invalid, match=f"^TASKTALK_{name}: ") as refusal:
        load_settings()
    assert KEY not in str(refusal.value)


async def test_a_whole_recording_is_not_streamed(speech, google):
    google.words = "Add oats."
    recognition = speech.recogniser.begin(NO_CUES)
    pcm = feed(recognition, LOUD, 3)
    assert (await recognition.so_far()).text == google.words
    assert [(one.is_streamed, bytes(one.pcm)) for one in google.heard] == [(False, pcm)]
