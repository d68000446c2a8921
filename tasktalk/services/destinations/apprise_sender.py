"""Sends through Apprise: ntfy, Telegram, mail and many more."""

import asyncio
import json
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from subprocess import DEVNULL, PIPE, Popen, TimeoutExpired
from urllib.parse import urlsplit

from tasktalk.errors import Invalid, Unavailable
from tasktalk.protocol import Json, Reply
from tasktalk.services.jobs.kind import GiveUp, TryAgain
from tasktalk.services.outbound.outbound_guard import PrivateAddress, only_public

TIMEOUT_SECS = 20
MAX_PROCESSES = 8
MAX_BODY_CHARS = 1_000

MEMBERS_SCHEMES = (
    *("ntfy", "ntfys", "tgram", "mailto", "mailtos", "gotify", "gotifys"),
    *("pover", "pbul", "discord", "slack", "json", "jsons"),
)
"""These only talk to a server. Others drive this machine's desktop, devices or programs."""
MEMBERS_OPTIONS = (
    *("auth", "from", "mode", "name", "pass", "priority", "silent"),
    *("smtp", "sound", "tags", "to", "token", "topic", "user"),
)
"""None of these names a file, as `template`, `attach` and `pgpkey` do."""

_COMMAND = (sys.executable, "-P", "-m", "tasktalk.services.outbound.apprise_subprocess")


class AppriseSender:
    def __init__(self) -> None:
        self._processes = asyncio.Semaphore(MAX_PROCESSES)
        self._threads = ThreadPoolExecutor(2 * MAX_PROCESSES, "apprise")

    async def check(self, address: str, trusted: bool) -> str:
        if not trusted:
            check_members_address(address)
        try:
            answer = await self._run({"address": address, "trusted": trusted})
        except TryAgain:
            raise Unavailable("error.address_check_failed") from None
        if "service" not in answer:
            raise Invalid("error.bad_apprise_address")
        return str(answer["service"])

    async def send(self, address: str, reply: Reply, trusted: bool) -> None:
        body = reply.reply
        if len(body) > MAX_BODY_CHARS:
            body = f"{body[: MAX_BODY_CHARS - 1]}…"
        answer = await self._run({"address": address, "trusted": trusted, "body": body})
        if cause := answer.get("failure"):
            raise TryAgain(cause) if cause == "refused" else GiveUp(cause)

    async def _run(self, job: Json) -> Json:
        """In a thread: on Windows, the event loop of one of several workers can't run a process."""
        loop = asyncio.get_running_loop()
        async with self._processes:
            child = _start(job)
            try:
                talk = partial(child.communicate, json.dumps(job).encode(), TIMEOUT_SECS)
                output, _ = await loop.run_in_executor(self._threads, talk)
                return dict(json.loads(output))
            except TimeoutExpired:
                raise TryAgain("slow") from None
            except ValueError:
                raise TryAgain("refused") from None
            finally:
                child.kill()
                await loop.run_in_executor(self._threads, child.wait)


def check_members_address(address: str) -> None:
    """Asks no name server, since what stands in a host's place is often a secret."""
    if address.partition("://")[0].lower() not in MEMBERS_SCHEMES:
        raise Invalid(
            "error.address_scheme_not_allowed", members_schemes="://, ".join(MEMBERS_SCHEMES)
        )
    for option in re.split(r"[?&;]", address)[1:]:
        if option.partition("=")[0] not in MEMBERS_OPTIONS:
            raise Invalid(
                "error.address_option_not_allowed", members_options=", ".join(MEMBERS_OPTIONS)
            )
    with suppress(ValueError):  # a name, which is checked on connecting
        if (host := urlsplit(address).hostname) == "localhost":
            raise PrivateAddress
        only_public([host or ""])


def _start(job: Json) -> Popen[bytes]:
    return Popen(_COMMAND, stdin=PIPE, stdout=PIPE, stderr=DEVNULL, env=_environment(job))


def _environment(job: Json) -> dict[str, str]:
    """A proxy would hide where a member's message goes, and .netrc would sign it as the owner."""
    kept = {name: value for name, value in os.environ.items() if not name.startswith("TASKTALK_")}
    if job["trusted"]:
        return kept
    direct = {name: value for name, value in kept.items() if not name.lower().endswith("_proxy")}
    return direct | {"NETRC": os.devnull, "no_proxy": "*"}
