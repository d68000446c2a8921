"""A Wyoming `handle` service, which Home Assistant uses as a conversation agent."""

import asyncio
import logging
import os
from contextlib import closing, suppress
from dataclasses import dataclass
from importlib.metadata import version
from ipaddress import IPv4Network, IPv6Network, ip_address, ip_network
from typing import Self
from urllib.parse import urlsplit
from uuid import uuid4

from wyoming.asr import Transcript
from wyoming.event import Event, async_read_event, async_write_event
from wyoming.handle import Handled, NotHandled
from wyoming.info import Attribution, Describe, HandleModel, HandleProgram, Info
from wyoming.ping import Ping, Pong

from tasktalk.api import Channel, Host, Refusal, Utterance, VoiceFormatter

log = logging.getLogger(__name__)

MAX_USER_ID_CHARS = 128
MAX_EVENT_BYTES = 64 * 1024
MAX_CONNECTIONS = 32
IDLE_SECS = 300


@dataclass(frozen=True)
class Options:
    host: str
    port: int
    user_id: str
    peers: list[IPv4Network | IPv6Network]

    @classmethod
    def from_environment(cls) -> Self:
        """Raises a ValueError that names the setting."""
        try:
            url = urlsplit(os.environ["TASKTALK_WYOMING"].strip())
            port = url.port if url.scheme == "tcp" else None
        except ValueError:
            port = None
        if not (port and url.hostname):
            raise ValueError("TASKTALK_WYOMING must be tcp://HOST:PORT")
        given = os.environ.get("TASKTALK_WYOMING_PEERS", "").replace(",", " ").split()
        try:
            peers = [ip_network(peer, strict=False) for peer in given]
        except ValueError:
            raise ValueError("TASKTALK_WYOMING_PEERS must be IP addresses or networks") from None
        user_id = os.environ.get("TASKTALK_WYOMING_USER") or "owner"
        if len(user_id) > MAX_USER_ID_CHARS:
            raise ValueError(f"TASKTALK_WYOMING_USER must be at most {MAX_USER_ID_CHARS} long")
        return cls(url.hostname, port, user_id, peers)

    def serves(self, peer: str) -> bool:
        address = ip_address(peer.partition("%")[0])
        address = getattr(address, "ipv4_mapped", None) or address
        return address.is_loopback or any(address in network for network in self.peers)


class Wyoming(Channel):
    """The protocol has no sign-in, so whoever is served acts as one user."""

    name = "wyoming"
    formatter = VoiceFormatter

    def __init__(self, host: Host) -> None:
        super().__init__(host)
        self._connections: set[asyncio.StreamWriter] = set()

    def is_configured(self) -> bool:
        if not os.environ.get("TASKTALK_WYOMING"):
            return False
        try:
            self._options = Options.from_environment()
        except ValueError as fault:
            log.warning("Wyoming is off: %s.", fault)
            return False
        return True

    async def run(self) -> None:
        await self.host.ensure_user(self._options.user_id)
        server = await asyncio.start_server(self._serve, self._options.host, self._options.port)
        try:
            await asyncio.Event().wait()
        finally:
            server.close()
            for connection in list(self._connections):
                connection.close()

    async def _serve(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with closing(writer), suppress(OSError, EOFError, LookupError, TypeError, AttributeError):
            peer = writer.get_extra_info("peername")[0]
            if not self._options.serves(peer):
                log.warning("Wyoming refused %s, which is not in TASKTALK_WYOMING_PEERS.", peer)
            elif len(self._connections) < MAX_CONNECTIONS:
                self._connections.add(writer)
                try:
                    await self._converse(_Limited(reader), writer)
                finally:
                    self._connections.discard(writer)

    async def _converse(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        """Without a conversation's id from the peer, the connection is the conversation."""
        own_id = uuid4().hex
        while event := await asyncio.wait_for(async_read_event(reader), IDLE_SECS):
            if Describe.is_type(event.type):
                await async_write_event(_description().event(), writer)
            elif Ping.is_type(event.type):
                await async_write_event(Pong(Ping.from_event(event).text).event(), writer)
            elif Transcript.is_type(event.type):
                answer = await self._answer(Transcript.from_event(event), own_id)
                await async_write_event(answer, writer)

    async def _answer(self, heard: Transcript, own_id: str) -> Event:
        user_id, text = self._options.user_id, str(heard.text)
        place = ascii((heard.context or {}).get("conversation_id") or own_id)
        try:
            reply = await self.host.say(text, user_id, place=place)
        except Refusal as refusal:
            words = await self.host.word_refusal(refusal, Utterance(user_id=user_id, text=text))
            return NotHandled(words, heard.context).event()
        is_asking = reply.awaiting is not None
        return Handled(reply.reply, heard.context, continue_conversation=is_asking).event()


class _Limited(asyncio.StreamReader):
    """The library reads as many bytes as an event says that it has."""

    def __init__(self, reader: asyncio.StreamReader) -> None:
        self._reader = reader

    async def readline(self) -> bytes:
        return await self._reader.readline()

    async def readexactly(self, n: int) -> bytes:
        if n > MAX_EVENT_BYTES:
            raise EOFError
        return await self._reader.readexactly(n)


def _description() -> Info:
    about = ("TaskTalk", Attribution("TaskTalk", ""), True, "Tasks and lists", version("tasktalk"))
    return Info(handle=[HandleProgram(*about, models=[HandleModel(*about, ["en", "ur"])])])
