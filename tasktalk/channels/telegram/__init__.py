"""A Telegram bot. Its library is an extra, so it is imported only if there is a token."""

import logging
import os
import re
from dataclasses import dataclass, field
from importlib.util import find_spec
from typing import TYPE_CHECKING, Self

from tasktalk.api import Channel, Host, Reply, TextFormatter

if TYPE_CHECKING:
    from tasktalk.channels.telegram.chats import Chats

log = logging.getLogger(__name__)

USUAL_URL = "https://api.telegram.org"

_TOKEN = re.compile(r"[0-9]+:[\w-]+", re.ASCII)
_SAFE_URL = re.compile(r"(https://[\w.-]+|http://(localhost|127\.0\.0\.1))(:\d{1,5})?")


@dataclass(frozen=True)
class Access:
    token: str = field(repr=False)
    url: str

    @classmethod
    def from_environment(cls) -> Self:
        token = os.environ.get("TASKTALK_TELEGRAM_TOKEN", "").strip()
        return cls(token, (os.environ.get("TASKTALK_TELEGRAM_URL") or USUAL_URL).rstrip("/"))

    @property
    def fault(self) -> str | None:
        if self.token and not _TOKEN.fullmatch(self.token):
            return "TASKTALK_TELEGRAM_TOKEN must be as BotFather gave it, such as 123456:ABC-def"
        if not _SAFE_URL.fullmatch(self.url):
            return "TASKTALK_TELEGRAM_URL must be https://HOST[:PORT], or http:// on this machine"
        return None


class Telegram(Channel):
    name = "telegram"
    formatter = TextFormatter

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._access = Access.from_environment()
        self._chats: Chats | None = None

    def is_configured(self) -> bool:
        if self._access.token and (problem := self._problem()):
            log.warning("Telegram is off: %s.", problem)
            return False
        return bool(self._access.token)

    async def run(self) -> None:
        from tasktalk.channels.telegram.polling import poll

        chats = self._opened()
        await poll(chats.wire.bot, chats.handle)

    async def deliver(self, address: str, reply: Reply) -> None:
        await self._opened().deliver(int(address), reply)

    async def close(self) -> None:
        if self._chats:
            await self._chats.wire.close()

    def _problem(self) -> str | None:
        if find_spec("telegram") is None:
            return "its library is missing; start with ./run, or install tasktalk[telegram]"
        return self._access.fault

    def _opened(self) -> "Chats":
        from tasktalk.channels.telegram.chats import Chats
        from tasktalk.channels.telegram.wire import Wire

        self._chats = self._chats or Chats(self.host, Wire(self._access.token, self._access.url))
        return self._chats
