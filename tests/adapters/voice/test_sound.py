from collections.abc import Callable

import numpy as np
import pytest
from faster_whisper.feature_extractor import FeatureExtractor

from tasktalk.adapters.voice.audio import (
    FRAME_SAMPLES,
    INPUT_HZ,
    OUTPUT_HZ,
    Framer,
    Samples,
    silence,
    to_pcm,
)
from tasktalk.adapters.voice.engines.interfaces import Phrase, Speech, Transcript
from tasktalk.adapters.voice.engines.local.mel import log_mel
from tasktalk.adapters.voice.engines.local.pieces import PiecewiseRecognition
from tasktalk.adapters.voice.input.vad import VoiceActivityDetector
from tasktalk.adapters.voice.output.playback import Playback

Say = Callable[[str], Samples]


def noise(secs: float, level: float) -> Samples:
    return np.random.default_rng(1).normal(0, level, round(secs * INPUT_HZ)).astype(np.float32)


def frames_of(samples: Samples) -> list[Samples]:
    return Framer(INPUT_HZ).frames(to_pcm(samples))


@pytest.mark.parametrize("rate_hz", [8_000, 16_000, 44_100, 48_000])
def test_any_rate_in_odd_pieces_gives_the_same_tone(rate_hz: int) -> None:
    pcm = to_pcm(np.sin(2 * np.pi * 440 * np.arange(rate_hz) / rate_hz).astype("f4") / 2)
    framer = Framer(rate_hz)
    heard = np.concatenate(
        [frame for at in range(0, len(pcm), 333) for frame in framer.frames(pcm[at : at + 333])]
    )
    assert len(heard) > 0.9 * INPUT_HZ
    assert np.abs(np.fft.rfft(heard, INPUT_HZ)).argmax() == 440


def test_the_spectrogram_is_the_one_whisper_was_trained_on() -> None:
    samples = np.pad(noise(1, 0.1), (400, 0))
    reference = FeatureExtractor()(np.pad(samples, (0, 2 * INPUT_HZ)))[:, :200]
    assert np.allclose(log_mel(samples, 80, window_frames=200), reference, atol=1e-3)


def test_playback_follows_the_clock_pauses_stalls_and_reports() -> None:
    now = 0.0
    playback = Playback("one two three four", lambda: now)
    playback.add(Phrase(silence(OUTPUT_HZ), 7))
    now = 5
    playback.add(Phrase(silence(2 * OUTPUT_HZ), 18))
    now = 5.5
    playback.pause()
    now = 60
    assert playback.text[: playback.heard_chars] == "one two three"
    playback.resume()
    playback.report(0.1)
    assert playback.text[: playback.heard_chars] == "one"
    now = 70
    assert (playback.buffered_secs, len(playback.in_the_air())) == (0, 0)


def voiced_frames(speech: Speech, microphone: Samples, reply: Samples) -> int:
    ear = VoiceActivityDetector(speech.new_detector())
    voiced = 0
    for index, frame in enumerate(frames_of(microphone + noise(len(microphone) / INPUT_HZ, 1e-3))):
        at = index * FRAME_SAMPLES
        played = reply[max(0, at - INPUT_HZ) : at + INPUT_HZ // 4]
        voiced += ear.hear(frame, played, question_open=False).voiced
    return voiced


@pytest.mark.parametrize(("gain", "delay_secs"), [(0.05, 0.05), (0.2, 0.2), (1, 0.5)])
def test_an_echo_is_not_a_voice(speech: Speech, say: Say, gain: float, delay_secs: float) -> None:
    reply = say("You have to write to the landlord and renew the car insurance.")
    walls = noise(0.1, 0.02) * np.exp(-np.arange(1600) / 500)
    walls[0] = 1
    echo = np.pad(np.convolve(reply, walls) * gain, (round(delay_secs * INPUT_HZ), 0))
    assert voiced_frames(speech, echo.astype(np.float32), reply) < 2


def test_a_quiet_voice_is_not_an_echo(speech: Speech, say: Say) -> None:
    reply = say("You have to write to the landlord and renew the car insurance.")
    assert voiced_frames(speech, np.pad(say("Stop that.") / 10, INPUT_HZ), reply) > 5


async def test_a_long_turn_is_cut_at_its_pauses_and_nothing_is_lost() -> None:
    pieces: list[Samples] = []

    async def recognise(samples: Samples) -> Transcript:
        pieces.append(samples)
        return Transcript("Piece.", 0.9)

    frames = frames_of(np.tile(np.concatenate([noise(4.6, 0.1), silence(6_400)]), 24))
    recognition = PiecewiseRecognition(recognise)
    for frame in frames:
        recognition.feed(frame)
    assert (await recognition.so_far()).text.count("Piece") == len(pieces) > 7
    assert sum(map(len, pieces)) == len(frames) * FRAME_SAMPLES
    assert not any(piece[-100:].any() for piece in pieces)


async def test_speech_on_which_the_recogniser_loops_is_heard_in_halves() -> None:
    heard_samples = []

    async def recognise(samples: Samples) -> Transcript:
        if len(samples) > 8 * INPUT_HZ:
            return Transcript("and then and then and then", 0)
        heard_samples.append(len(samples))
        return Transcript("Half.", 0.9)

    frames = frames_of(np.tile(np.concatenate([noise(2.6, 0.1), silence(6_400)]), 9))
    recognition = PiecewiseRecognition(recognise)
    for frame in frames:
        recognition.feed(frame)
    assert (await recognition.so_far()).text.split() == ["Half."] * len(heard_samples)
    assert sum(heard_samples) == len(frames) * FRAME_SAMPLES
