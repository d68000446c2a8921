import asyncio
import time
from collections.abc import AsyncIterator, Callable
from functools import cache

import numpy as np
import pytest
from piper import PiperVoice, SynthesisConfig

from tasktalk.adapters.voice import CallManager
from tasktalk.adapters.voice.audio import INPUT_HZ, Samples, resample
from tasktalk.adapters.voice.call import session as call_session
from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.adapters.voice.engines.local import fetch_local
from tasktalk.adapters.voice.engines.local.files import voice_files
from tasktalk.settings import Settings
from tests.adapters.voice.rig import PATIENCE_SECS, Caller, ScriptedAssistant, Tokens


@pytest.fixture(scope="session")
def speech() -> Speech:
    return fetch_local(Settings())()


@pytest.fixture(scope="session")
def say() -> Callable[[str], Samples]:
    """The caller's voice: the same samples on every run, and lower than the server's."""
    voice = PiperVoice.load(*voice_files(Settings().voice))
    unvarying = SynthesisConfig(noise_scale=0, noise_w_scale=0, length_scale=0.9, volume=0.5)

    @cache
    def say(text: str) -> Samples:
        samples = np.concatenate([c.audio_float_array for c in voice.synthesize(text, unvarying)])
        audible = np.flatnonzero(np.abs(samples) > 0.005)
        return resample(samples[: audible[-1]], round(voice.config.sample_rate * 0.9), INPUT_HZ)

    return say


@pytest.fixture
def assistant() -> ScriptedAssistant:
    return ScriptedAssistant()


@pytest.fixture
def tokens() -> Tokens:
    return Tokens(good=time.time() + 3600)


@pytest.fixture
async def calls(
    speech: Speech, assistant: ScriptedAssistant, tokens: Tokens, monkeypatch: pytest.MonkeyPatch
) -> CallManager:
    # Time then passes only in the audio that a test sends, however slow the machine.
    monkeypatch.setattr(call_session, "STALL_SECS", PATIENCE_SECS)
    calls = CallManager(Settings(max_calls=9), assistant, tokens, lambda _: lambda: speech)
    calls.start()
    while not calls.ready:  # noqa: ASYNC110
        await asyncio.sleep(0.001)
    return calls


@pytest.fixture
async def dial(calls: CallManager) -> AsyncIterator[Callable[..., Caller]]:
    callers: list[Caller] = []

    def dial(user_id: str = "ann", **start: object) -> Caller:
        callers.append(caller := Caller(calls, user_id))
        caller.tell("start", **{"token": "good", "sample_rate": INPUT_HZ, **start})
        return caller

    yield dial
    for caller in callers:
        await caller.hang_up()


@pytest.fixture
async def caller(dial: Callable[..., Caller]) -> Caller:
    caller = dial()
    await caller.next("ready")
    return caller
