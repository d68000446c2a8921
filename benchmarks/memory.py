"""Watches a server's resident memory over many turns and calls, on SQLite with local speech."""

import argparse
import asyncio
import json
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil
import uvloop
from websockets.asyncio.client import connect

from benchmarks.client import SETTINGS, Client
from benchmarks.voice import clips
from benchmarks.voice.clips import Clip
from tasktalk.adapters.voice.audio import INPUT_HZ, to_pcm
from tasktalk.adapters.voice.engines.local.piper import REST_AFTER_SECS
from tests.support.server import Server

TARGET = 0.05
STEPS = 10
USERS_AT_ONCE, CALLS_AT_ONCE = 8, 4
CLOSING_SILENCE_SAMPLES = 3 * INPUT_HZ
CALL_LIMIT_SECS = 120


async def chat(port: int, share: Iterator[int]) -> None:
    turns = Client(port).turns()
    for _ in share:
        await anext(turns)


async def call(port: int, clip: Clip) -> None:
    """A new user says one thing, all at once, and hangs up when the spoken reply has come."""
    client = Client(port)
    url = f"ws://127.0.0.1:{port}/api/{client.user_id}/voice"
    start = {"type": "start", "token": client.token, "sample_rate": INPUT_HZ}
    async with asyncio.timeout(CALL_LIMIT_SECS), connect(url, proxy=None) as socket:
        await socket.send(json.dumps(start))
        await socket.send(to_pcm(np.pad(clip.samples, (0, CLOSING_SILENCE_SAMPLES))))
        while True:
            frame = await socket.recv()
            kind = json.loads(frame)["type"] if isinstance(frame, str) else "audio"
            if kind == "error":
                raise RuntimeError(f"A call failed: {frame}")
            if kind == "audio_end":
                return


async def load(port: int, turns: int, calls: Iterator[Clip]) -> None:
    async def keep_calling() -> None:
        for clip in calls:
            await call(port, clip)

    share = iter(range(turns))
    await asyncio.gather(
        *(chat(port, share) for _ in range(USERS_AT_ONCE)),
        *(keep_calling() for _ in range(CALLS_AT_ONCE)),
    )


async def watch(server: Server, args: argparse.Namespace) -> None:
    recordings = cycle(clips.commands(args.cases))
    resident = psutil.Process(server.process.pid).memory_info
    await load(server.port, args.warm_turns, islice(recordings, args.warm_calls))
    warm = resident().rss
    await asyncio.sleep(REST_AFTER_SECS + 2)
    rested = resident().rss
    print(f"After {args.warm_turns:,} turns and {args.warm_calls} calls: {warm / 1e6:.0f} MB.\n")
    print("| Turns | Calls | Resident | Growth |\n|---|---|---|---|")
    turns, calls = args.turns // STEPS, args.calls // STEPS
    for step in range(1, STEPS + 1):
        await load(server.port, turns, islice(recordings, calls))
        size = resident().rss
        done = f"{step * turns:,} | {step * calls:,}"
        print(f"| {done} | {size / 1e6:.0f} MB | {size / warm - 1:.1%} |", flush=True)
    await asyncio.sleep(REST_AFTER_SECS + 2)
    size = resident().rss
    print(f"\nAt rest: {rested / 1e6:.0f} MB, then {size / 1e6:.0f} MB: {size / rested - 1:.1%}.")
    print(f"The target is growth under {TARGET:.0%}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.memory", description=__doc__)
    parser.add_argument("cases", type=Path, help="a folder of clips with a cases.jsonl")
    counts = {"--turns": 20_000, "--calls": 200, "--warm-turns": 1_000, "--warm-calls": 48}
    for option, count in counts.items():
        parser.add_argument(option, type=int, default=count, metavar="N")
    args = parser.parse_args()
    own = {"TASKTALK_SPEECH": "true", "TASKTALK_DATABASE_URL": ""}
    with TemporaryDirectory() as folder, Server(Path(folder), **SETTINGS, **own) as server:
        server.wait_for("/readyz")
        uvloop.run(watch(server, args))


if __name__ == "__main__":
    main()
