import asyncio
from types import SimpleNamespace

import pytest

from tasktalk.adapters.voice.audio import INPUT_HZ, silence, to_pcm
from tasktalk.adapters.voice.call import session as call_session
from tests.adapters.voice.rig import Caller


async def test_audio_past_the_burst_is_read_at_a_fixed_pace(
    caller: Caller, monkeypatch: pytest.MonkeyPatch
) -> None:
    waits_secs: list[float] = []
    sleep = asyncio.sleep

    async def note_wait(secs: float) -> None:
        waits_secs.append(secs)
        await sleep(0)

    monkeypatch.setattr(call_session, "time", SimpleNamespace(monotonic=lambda: 0.0))
    monkeypatch.setattr(asyncio, "sleep", note_wait)
    for _ in range(call_session.BURST_SECS + 20):
        caller.put(to_pcm(silence(INPUT_HZ)))
    await caller.taken_in()
    assert waits_secs[0] == 0
    assert waits_secs[-1] == pytest.approx(20 / call_session.MAX_SPEED, abs=0.1)


async def test_other_work_runs_between_empty_frames(caller: Caller) -> None:
    for _ in range(1_000):
        caller.put(b"")
    turns_had = 0
    taking_in = asyncio.create_task(caller.taken_in())
    while not taking_in.done():
        turns_had += 1
        await asyncio.sleep(0)
    assert turns_had >= 1_000
