"""Holds the channels that are on: their routes, their long-running work and their deliveries."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import partial

from fastapi import APIRouter

from tasktalk.errors import Invalid, Refusal, TooFast, Unavailable
from tasktalk.plugins.channel import Channel
from tasktalk.plugins.discovery import Plugins, cause_of
from tasktalk.plugins.host import Host, Parts
from tasktalk.protocol import Reply
from tasktalk.router.announcer import worded
from tasktalk.router.formatting.base import Formatter
from tasktalk.services.destinations.sender import Sender
from tasktalk.services.jobs.kind import GiveUp, TryAgain
from tasktalk.services.leases import Lease
from tasktalk.services.news import News
from tasktalk.services.transaction.scope import Scope

log = logging.getLogger(__name__)

FIRST_PAUSE_SECS = 1.0
LONGEST_PAUSE_SECS = 300.0
DELIVER_SECS = 120
CLOSE_SECS = 5


class ChannelManager:
    def __init__(self, plugins: Plugins, parts: Parts) -> None:
        self.routes: list[APIRouter] = []
        self._parts = parts
        self._running: list[asyncio.Task[None]] = []
        made = plugins.each("channel", Channel, self._make, taken=["apprise", "chat", "call"])
        self.channels = {name: channel for name, channel in made.items() if channel}

    @property
    def senders(self) -> dict[str, Sender]:
        able = (one for one in self.channels.values() if type(one).deliver is not Channel.deliver)
        return {channel.name: _ChannelSender(channel) for channel in able}

    def word(self, kind: str, scope: Scope, news: News) -> Reply:
        """For a kind of destination: a channel's name, or Apprise, which takes plain text."""
        formatter = self.channels.get(kind, Channel).formatter
        return worded(self._parts.formatter_of(formatter), scope, news)

    def start(self) -> None:
        for name, channel in self.channels.items():
            if type(channel).run is not Channel.run:
                lease = Lease(self._parts.database, f"channel/{name}")
                work = partial(lease.do, partial(_run_to_the_end, channel))
                self._running.append(asyncio.create_task(_restarting(name, work)))

    async def close(self) -> None:
        for task in self._running:
            task.cancel()
        if self._running:
            await asyncio.wait(self._running, timeout=CLOSE_SECS)
        await asyncio.gather(*map(_close, self.channels.values()))

    def _make(self, kind: type[Channel]) -> Channel | None:
        if not (isinstance(kind.formatter, type) and issubclass(kind.formatter, Formatter)):
            raise Invalid("its `formatter` is not a subclass of tasktalk.api.Formatter.")
        self._parts.formatter_of(kind.formatter)
        channel = kind(Host(self._parts, kind.name, kind.formatter))
        if not channel.is_configured():
            return None
        if (routes := channel.routes()) is not None:
            if not isinstance(routes, APIRouter):
                raise Invalid("its `routes` must give an APIRouter.")
            self.routes.append(routes)
        return channel


async def _run_to_the_end(channel: Channel) -> None:
    """Keeps the duty once `run` has returned, or each worker would take a turn at it."""
    await channel.run()
    await asyncio.Event().wait()


async def _restarting(name: str, work: Callable[[], Awaitable[None]]) -> None:
    pause = FIRST_PAUSE_SECS
    while True:
        began = time.monotonic()
        try:
            await work()
        except Exception as error:
            if time.monotonic() - began > LONGEST_PAUSE_SECS:
                pause = FIRST_PAUSE_SECS
            log.warning("The channel %s starts again in %g s: %s", name, pause, cause_of(error))
            await asyncio.sleep(pause)
            pause = min(2 * pause, LONGEST_PAUSE_SECS)


async def _close(channel: Channel) -> None:
    try:
        await asyncio.wait_for(channel.close(), CLOSE_SECS)
    except Exception as error:
        log.warning("The channel %s failed to close: %s", channel.name, cause_of(error))


@dataclass(frozen=True)
class _ChannelSender:
    channel: Channel

    async def check(self, address: str, trusted: bool) -> str:
        raise Invalid(f"An address in {self.channel.name} is added by sending it a link code.")

    async def send(self, address: str, reply: Reply, trusted: bool) -> None:
        try:
            await asyncio.wait_for(self.channel.deliver(address, reply), DELIVER_SECS)
        except TimeoutError:
            raise TryAgain("slow") from None
        except Exception as error:
            log.warning("The channel %s failed to deliver: %s", self.channel.name, cause_of(error))
            is_final = isinstance(error, Refusal) and not isinstance(error, TooFast | Unavailable)
            raise (GiveUp if is_final else TryAgain)("refused") from None
