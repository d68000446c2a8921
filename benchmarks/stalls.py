"""Times one user's writes beside another user's heavy work: `python -m benchmarks.stalls`.

`--against FOLDER` also runs another checkout, such as an earlier release, and compares.
"""

import argparse
import asyncio
import json
import os
import socket
import subprocess
import tempfile
import time
from collections.abc import Awaitable, Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import median
from typing import Any

import httpx2
import websockets

from benchmarks.client import SETTINGS, Client
from benchmarks.importing import spreadsheet

MANY = 100_000
STRANGERS = [
    f"{one} {other}"
    for one in ("zinc", "opal", "jade", "onyx", "ruby", "gold", "iron", "teak")
    for other in ("otters", "herons", "lemurs", "bisons")
]


class User:
    def __init__(self, port: int) -> None:
        self.client = Client(port)
        self.url = f"127.0.0.1:{port}/api/{self.client.user_id}"
        headers = {"Authorization": f"Bearer {self.client.token}"}
        self.http = httpx2.AsyncClient(
            base_url=f"http://{self.url}", headers=headers, timeout=600, trust_env=False
        )

    async def post(self, route: str, **body: object) -> Any:
        return (await self.http.post(route, json=body)).raise_for_status().json()

    async def say(self, message: str, **fields: object) -> Any:
        return await self.post("chat", message=message, **fields)

    async def bring(
        self, data: bytes, filename: str = "tasks.csv", **query: str
    ) -> httpx2.Response:
        return await self.http.post("import", params={"filename": filename, **query}, content=data)

    async def add_many(self, count: int, columns: str = "", cells: str = "") -> None:
        rows = (f"Call customer {n} about the order{cells}" for n in range(count))
        (await self.bring("\n".join([f"Title{columns}", *rows]).encode())).raise_for_status()

    async def secs_to_answer(self, message: str, times: int) -> float:
        return median([await timed(self.say(message)) for _ in range(times)])

    async def flood_call(self) -> None:
        start = {"type": "start", "token": self.client.token, "sample_rate": 16_000}
        async with websockets.connect(
            f"ws://{self.url}/voice", close_timeout=0, proxy=None
        ) as call:
            await call.send(json.dumps(start))
            await call.recv()
            empty_frames = b"\x82\x80\0\0\0\0" * 10_000  # or this process would be the slow one
            for _ in range(50):
                call.transport.write(empty_frames)
                await asyncio.sleep(0.1)
            call.transport.abort()


async def timed(work: Awaitable[object]) -> float:
    began = time.perf_counter()
    await work
    return time.perf_counter() - began


async def longest_wait(other: User, load: Awaitable[object]) -> float:
    """Of the other user's writes, made one after another for as long as the load lasts."""
    running, waits = asyncio.ensure_future(load), []
    while not running.done():
        waits.append(await timed(other.http.post("tasks", json={"title": "milk"})))
        await asyncio.sleep(0.02)
    await running
    return max(waits)


def counted_repeats() -> bytes:
    start = f"{datetime.now(UTC) - timedelta(days=400):%Y%m%dT%H%M%SZ}"
    todos = (
        f"BEGIN:VTODO\nSUMMARY:dose {n}\nDUE:{start}\nRRULE:FREQ=HOURLY;COUNT=10000\n"
        "BEGIN:VALARM\nTRIGGER;RELATED=END:-PT5M\nEND:VALARM\nEND:VTODO\n"
        for n in range(20)
    )
    return f"BEGIN:VCALENDAR\n{''.join(todos)}END:VCALENDAR\n".encode()


async def measure(port: int) -> dict[str, float]:
    secs: dict[str, float] = {}
    other = User(port)
    await other.say("hello")

    async def beside(name: str, load: Awaitable[object]) -> None:
        secs[f"wait beside {name}"] = await longest_wait(other, load)

    await beside("empty voice frames", User(port).flood_call())
    await beside("20 counted repeats", User(port).bring(counted_repeats(), "doses.ics"))
    await beside("3 million rows", User(port).bring(b"Title,List\n" + b"milk,Home\n" * 3_000_000))
    await (user := User(port)).add_many(500)
    for count in (4, 32):
        message = f"tick off {', '.join(STRANGERS[:count])}"
        secs[f"{count} unmatched names"] = await user.secs_to_answer(message, 3)
    await beside("32 unmatched names", user.say(message))
    await (user := User(port)).add_many(500, ",Notes", "," + "word " * 9_000)
    await beside("a question about long notes", user.say("delete all my tasks"))
    for count in (100, 998):
        rows = (f"task,List {n}" for n in range(count))
        await (user := User(port)).bring("\n".join(["Title,List", *rows]).encode())
        secs[f"undoing {count} lists"] = await timed(user.post("undo"))
    for count in (MANY // 10, MANY):
        await (user := User(port)).add_many(count, ",Due", ",2020-01-01")
        secs[f"reading {count:,} overdue"] = await user.secs_to_answer("what's overdue", 5)
    await beside("reading them", user.say("what's overdue"))
    await beside("six exports", asyncio.gather(*(user.http.get("export") for _ in range(6))))

    user, data = User(port), spreadsheet(MANY)
    await beside(f"importing {MANY:,}", user.bring(data, list="Calls"))
    [_, calls] = (await user.http.get("lists")).json()["lists"]
    await beside("deleting their list", user.http.delete(f"lists/{calls['id']}"))
    await beside("undoing that", user.post("undo"))
    await beside("undoing the import", user.post("undo"))
    return secs


@contextmanager
def serving(checkout: Path) -> Iterator[int]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as folder:
        env = os.environ | SETTINGS | {"TASKTALK_DATA_DIR": folder, "TASKTALK_SPEECH": "false"}
        command = [checkout / "run", "serve", "--port", str(port)]
        quiet = subprocess.DEVNULL
        with subprocess.Popen(command, env=env, stdout=quiet, stderr=quiet) as server:
            try:
                while server.poll() is None and not _is_up(port):
                    time.sleep(0.2)
                yield port
            finally:
                server.terminate()


def _is_up(port: int) -> bool:
    with suppress(httpx2.TransportError):
        return httpx2.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success
    return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    runs = []
    for checkout in filter(None, [Path(__file__).parents[1], parser.parse_args().against]):
        with serving(checkout) as port:
            runs.append(asyncio.run(measure(port)))
    for name, own in runs[0].items():
        compared = "".join(f" {run[name]:8.3f} s {own / run[name]:6.2f}" for run in runs[1:])
        print(f"{name:42} {own:8.3f} s{compared}")
    for large, small in (
        ("32 unmatched names", "4 unmatched names"),
        (f"reading {MANY:,} overdue", f"reading {MANY // 10:,} overdue"),
        ("undoing 998 lists", "undoing 100 lists"),
    ):
        print(f"{large} against {small}: {runs[0][large] / runs[0][small]:.2f} times")


if __name__ == "__main__":
    main()
