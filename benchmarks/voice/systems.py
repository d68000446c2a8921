"""Starts the two servers on loopback, and places calls to them."""

import asyncio
import os
import secrets
import socket
import subprocess
import sys
import time
import venv
import zlib
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx2
import jwt
from platformdirs import user_cache_path

from benchmarks.voice.caller import Caller, dial
from benchmarks.voice.clips import Clip
from tasktalk import NATIVE_DEFAULTS
from tasktalk.adapters.voice.engines.local.files import best_whisper_folder, voice_files
from tasktalk.settings import Settings

PINS = Path(__file__).with_name("pipecat-requirements.txt")
START_SECS = 300
SETTLE_SECS = 0.3
HOUSEHOLD = (
    {"title": "renew passport"},
    {"title": "descale the kettle"},
    {"title": "basil", "list": "Shopping"},
    {"title": "candles", "list": "Shopping"},
)


@dataclass(frozen=True)
class System:
    name: str
    log: Path
    call: Callable[[Clip], AbstractAsyncContextManager[Caller]]
    """A line on which nothing is going on, for a person who is about to say that clip."""


@asynccontextmanager
async def tasktalk() -> AsyncIterator[System]:
    """The real server with its default brain. Each call is a new user's, with a few tasks."""
    secret = secrets.token_hex(32)

    @asynccontextmanager
    async def call(clip: Clip) -> AsyncIterator[Caller]:
        user = f"u{secrets.token_hex(6)}"
        token = jwt.encode({"sub": user, "exp": int(time.time()) + 3600}, secret)
        headers = {"Authorization": f"Bearer {token}"}
        for task in (*HOUSEHOLD, *clip.tasks):
            (await http.post(f"/api/{user}/tasks", json=task, headers=headers)).raise_for_status()
        async with dial(_socket_url(http, f"/api/{user}/voice"), token=token) as caller:
            await asyncio.sleep(SETTLE_SECS)
            yield caller

    with TemporaryDirectory() as data:
        command = [sys.executable, "-m", "benchmarks.voice.tasktalk_server", "serve"]
        env = os.environ | {"TASKTALK_DATA_DIR": data, "TASKTALK_JWT_SECRET": secret}
        async with _serving(command, env) as (http, log):
            yield System("TaskTalk", log, call)


@asynccontextmanager
async def pipecat() -> AsyncIterator[System]:
    """Pipecat loads its models for each connection, so one warm connection carries every call."""

    @asynccontextmanager
    async def call(_: Clip) -> AsyncIterator[Caller]:
        await caller.tell("hush")
        await asyncio.sleep(SETTLE_SECS)
        yield caller

    settings = Settings()
    models = best_whisper_folder(settings.whisper_model), voice_files(settings.voice)[0]
    command = [_pipecat_python(), "-m", "benchmarks.voice.pipecat_server", *map(str, models)]
    # Importing TaskTalk has set its own thread tuning here, which is no part of stock Pipecat.
    env = {name: value for name, value in os.environ.items() if name not in NATIVE_DEFAULTS}
    env |= {"ORT_DISABLE_TELEMETRY": "1", "HF_HUB_OFFLINE": "1", "LOGURU_LEVEL": "WARNING"}
    async with _serving(command, env) as (http, log), dial(_socket_url(http, "/voice")) as caller:
        yield System("Pipecat", log, call)


def _pipecat_python() -> str:
    """Installs the pinned packages the first time."""
    folder = user_cache_path("tasktalk") / f"pipecat-{zlib.crc32(PINS.read_bytes()):08x}"
    python, installed = folder / "bin/python", folder / "installed"
    if not installed.exists():
        venv.create(folder, clear=True, symlinks=True)
        install = [sys.executable, "-m", "uv", "pip", "install", "--quiet", "--system-certs"]
        subprocess.run([*install, "--python", python, "--requirements", PINS], check=True)
        installed.touch()
    return str(python)


@asynccontextmanager
async def _serving(
    command: list[str], env: dict[str, str]
) -> AsyncIterator[tuple[httpx2.AsyncClient, Path]]:
    """A client of the server, and the file that holds its standard output."""
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("wb") as output:
        server = await asyncio.create_subprocess_exec(
            *command, f"--port={port}", env=env, stdout=output
        )
        try:
            async with httpx2.AsyncClient(
                base_url=f"http://127.0.0.1:{port}", timeout=START_SECS, trust_env=False
            ) as http:
                await _until_ready(http, server)
                yield http, log
        finally:
            with suppress(ProcessLookupError):
                server.kill()
            await server.wait()


async def _until_ready(http: httpx2.AsyncClient, server: asyncio.subprocess.Process) -> None:
    async with asyncio.timeout(START_SECS):
        while server.returncode is None:
            with suppress(httpx2.TransportError):
                if (await http.get("/readyz")).is_success:
                    return
            await asyncio.sleep(0.2)
    raise RuntimeError("The server ended before it was ready.")


def _socket_url(http: httpx2.AsyncClient, path: str) -> str:
    return str(http.base_url.copy_with(scheme="ws", path=path))
