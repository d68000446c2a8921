"""Calls to the Bot API. Its addresses hold the token, so nothing that quotes one is let out."""

import asyncio
import logging
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import TypeVar

from telegram import Bot, InlineKeyboardMarkup, LinkPreviewOptions, MessageEntity, Voice
from telegram.error import BadRequest, NetworkError, RetryAfter
from telegram.request import HTTPXRequest

from tasktalk.api import Refusal

T = TypeVar("T")

RETRY_SECS = (0.5, 2, 8)
LONGEST_WAIT_SECS = 60
MAX_NOTE_BYTES = 5_000_000
MAX_NOTE_SECS = 120

# These would log whole addresses, and the bodies of answers that can't be read.
logging.getLogger("httpx").setLevel(logging.WARNING)
logging.getLogger("telegram").setLevel(logging.CRITICAL + 1)
os.environ.setdefault("PTB_TIMEDELTA", "1")  # or the library warns of each length of time


@dataclass(frozen=True)
class Text:
    text: str
    entities: tuple[MessageEntity, ...] = ()
    buttons: InlineKeyboardMarkup | None = None


@dataclass(frozen=True)
class VoiceNote:
    ogg: bytes


class Wire:
    def __init__(self, token: str, url: str) -> None:
        self._http = HTTPXRequest(read_timeout=15)
        self.bot = Bot(token, f"{url}/bot", f"{url}/file/bot", self._http, self._http)

    async def send(self, chat_id: int, part: Text | VoiceNote) -> None:
        if isinstance(part, VoiceNote):
            await patiently(partial(self.bot.send_voice, chat_id, part.ogg, filename="reply.ogg"))
            return
        send = partial(
            self.bot.send_message,
            chat_id,
            part.text,
            entities=part.entities,
            reply_markup=part.buttons,
            # A preview would have Telegram fetch whatever address a task names.
            link_preview_options=LinkPreviewOptions(is_disabled=True),
        )
        await patiently(send)

    async def download(self, note: Voice) -> bytes:
        """The length is the sender's claim, so the host measures it again."""
        if seconds(note.duration) > MAX_NOTE_SECS:
            raise Refusal("error.recording_too_long", limit=MAX_NOTE_SECS)
        if (note.file_size or 0) > MAX_NOTE_BYTES:
            raise Refusal("error.recording_too_large", limit=MAX_NOTE_BYTES // 1_000_000)
        file = await patiently(partial(self.bot.get_file, note.file_id))
        return bytes(await patiently(file.download_as_bytearray))

    async def close(self) -> None:
        await self._http.shutdown()


async def patiently(call: Callable[[], Awaitable[T]]) -> T:
    """Waits as long as a 429 asks, and tries again after a fault on the way."""
    for pause_secs in RETRY_SECS:
        try:
            return await call()
        except RetryAfter as limit:
            if seconds(limit.retry_after) > LONGEST_WAIT_SECS:
                raise
            await asyncio.sleep(seconds(limit.retry_after))
        except BadRequest:  # which the library counts as a NetworkError
            raise
        except NetworkError:
            await asyncio.sleep(pause_secs)
    return await call()


def seconds(length: int | timedelta) -> float:
    return length.total_seconds() if isinstance(length, timedelta) else length
