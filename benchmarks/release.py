"""Times typed turns over HTTP beside an earlier commit's: `python -m benchmarks.release [COMMIT]`.

Both servers run from this environment's packages, and take turns, one request at a time.
"""

import asyncio
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median, quantiles

import psutil

from benchmarks.client import SETTINGS, Client
from tests.support.server import Server

FIRST_RELEASE = "8700c6e"
WARM_UP_TURNS = 50
TURNS = 500
PAUSE_SECS = 0.02
"""So that what a server does after answering never falls in the other's turn."""


async def compare(servers: list[Server]) -> None:
    talks = [Client(server.port).turns() for server in servers]
    processes = [psutil.Process(server.process.pid) for server in servers]

    async def play(turns: int) -> list[list[float]]:
        secs: list[list[float]] = [[] for _ in talks]
        for _ in range(turns):
            for talk, own in zip(talks, secs, strict=True):
                own.append(await anext(talk))
                await asyncio.sleep(PAUSE_SECS)
        return secs

    await play(WARM_UP_TURNS)
    before = [sum(process.cpu_times()[:2]) for process in processes]
    secs = await play(TURNS)
    used = [sum(one.cpu_times()[:2]) - was for one, was in zip(processes, before, strict=True)]
    rows = {
        "Median": [median(own) for own in secs],
        "95th percentile": [quantiles(own, n=20)[-1] for own in secs],
        "Processor time, mean": [total / TURNS for total in used],
    }
    print(f"| {TURNS} turns each | This code | The commit | Ratio |\n|---|---|---|---|")
    for name, (ours, theirs) in rows.items():
        print(f"| {name} | {1000 * ours:.1f} ms | {1000 * theirs:.1f} ms | {ours / theirs:.2f} |")


def main(commit: str = FIRST_RELEASE) -> None:
    with tempfile.TemporaryDirectory() as ours, tempfile.TemporaryDirectory() as theirs:
        archive = subprocess.check_output(["git", "archive", commit, "tasktalk"])
        subprocess.run(["tar", "-x", "-C", theirs], input=archive, check=True)
        settings = SETTINGS | {"TASKTALK_SPEECH": "false", "PYTHONSAFEPATH": "1"}
        with (
            Server(Path(ours), **settings) as new,
            Server(Path(theirs), **settings, PYTHONPATH=theirs) as old,
        ):
            asyncio.run(compare([new, old]))


if __name__ == "__main__":
    main(*sys.argv[1:])
