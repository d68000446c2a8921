"""Counts turns a second with one worker and with two on PostgreSQL, and who uses the processor."""

import argparse
import asyncio
import os
import time
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import ExitStack, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import psutil
import uvloop

from benchmarks.client import SETTINGS, Client
from tests.support.postgres import Postgres
from tests.support.server import Server

TARGET = 1.4
WARM_UP_SECS = 4


def family_secs(pid: int) -> float:
    """Processor time of a process and all that it started, living or ended."""
    parent, secs = psutil.Process(pid), 0.0
    for process in [parent, *parent.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            used = process.cpu_times()
            secs += used.user + used.system + used.children_user + used.children_system
    return secs


class Trial:
    """One server, and users who each send a turn as soon as their last is answered."""

    def __init__(self, server: Server, postgres: Postgres, users: int) -> None:
        self._pids = {"workers": server.process.pid, "PostgreSQL": postgres.pid}
        self._talks = [Client(server.port).turns() for _ in range(users)]
        self.forget()

    def forget(self) -> None:
        self._turn_secs: list[float] = []
        self._used: Counter[str] = Counter()
        self._secs = 0.0

    async def run(self, secs: float) -> None:
        async def talk(turns: AsyncIterator[float]) -> None:
            while time.monotonic() < began + secs:
                self._turn_secs.append(await anext(turns))

        self._used.subtract(self._meters())
        began = time.monotonic()
        await asyncio.gather(*map(talk, self._talks))
        self._secs += time.monotonic() - began
        self._used.update(self._meters())

    @property
    def rate(self) -> float:
        return len(self._turn_secs) / self._secs

    def figures(self) -> dict[str, str]:
        cores = {name: secs / self._secs for name, secs in self._used.items()}
        cores["anything else"] = max(0, os.cpu_count() - sum(cores.values()))
        return {
            "Turns a second": f"{self.rate:.1f}",
            "Median turn, queueing included": f"{1000 * median(self._turn_secs):.0f} ms",
            **{f"Cores: {name}": f"{share:.2f}" for name, share in cores.items()},
            **{
                f"Processor time a turn: {name}": f"{1000 * cores[name] / self.rate:.1f} ms"
                for name in self._pids
            },
        }

    def _meters(self) -> dict[str, float]:
        machine = psutil.cpu_times()
        return {name: family_secs(pid) for name, pid in self._pids.items()} | {
            "load generator": time.process_time(),
            "idle": machine.idle + machine.iowait,
        }


async def compare(one: Trial, two: Trial, rounds: int, secs: float) -> None:
    for trial in (one, two):
        await trial.run(WARM_UP_SECS)
        trial.forget()
    for number in range(rounds):
        for trial in (two, one) if number % 2 else (one, two):
            await trial.run(secs)

    print(f"| On {os.cpu_count()} cores | One worker | Two workers |\n|---|---|---|")
    for (name, first), second in zip(one.figures().items(), two.figures().values(), strict=True):
        print(f"| {name} | {first} | {second} |")
    print(f"\nTwo workers carry {two.rate / one.rate:.2f} times as many. The target is {TARGET}.")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.workers", description=__doc__)
    parser.add_argument("--users", type=int, default=32, metavar="N")
    parser.add_argument("--rounds", type=int, default=4, metavar="N")
    parser.add_argument("--secs", type=float, default=6, help="for each server in each round")
    args = parser.parse_args()
    with ExitStack() as stack:
        postgres = stack.enter_context(Postgres(durable=True))

        def trial(workers: int) -> Trial:
            folder = Path(stack.enter_context(TemporaryDirectory()))
            own = {"TASKTALK_DATABASE_URL": postgres.new_database(), "TASKTALK_SPEECH": "false"}
            server = Server(folder, f"--workers={workers}", **SETTINGS, **own)
            return Trial(stack.enter_context(server), postgres, args.users)

        uvloop.run(compare(trial(1), trial(2), args.rounds, args.secs))


if __name__ == "__main__":
    main()
