"""Collects updates. Telegram keeps each until it is confirmed, so a crash loses none."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence

from telegram import Bot, Update
from telegram.error import Conflict, InvalidToken, RetryAfter, TelegramError

from tasktalk.channels.telegram.wire import seconds

log = logging.getLogger(__name__)

Handle = Callable[[Update], Awaitable[None]]

POLL_SECS = 25
FIRST_PAUSE_SECS = 0.5
LONGEST_PAUSE_SECS = 60
WANTED = (Update.MESSAGE, Update.CALLBACK_QUERY)

_PROBLEMS: dict[type[TelegramError], str] = {
    InvalidToken: "Telegram does not accept TASKTALK_TELEGRAM_TOKEN.",
    Conflict: "Telegram gives this bot's messages to another program, or to a webhook.",
}


async def poll(bot: Bot, handle: Handle) -> None:
    """Asking with an offset confirms all before it, so that waits for the whole batch."""
    offset = None
    while True:
        updates = await _next_batch(bot, offset)
        by_chat = defaultdict(list)
        for update in updates:
            by_chat[update.effective_chat].append(update)
        async with asyncio.TaskGroup() as chats:
            for in_order in by_chat.values():
                chats.create_task(_one_by_one(in_order, handle))
        # No offset is kept for long: after a quiet week, the ids start again anywhere.
        offset = updates[-1].update_id + 1 if updates else None


async def _next_batch(bot: Bot, offset: int | None) -> Sequence[Update]:
    pause_secs, logged = FIRST_PAUSE_SECS, None
    while True:
        try:
            return await bot.get_updates(offset, timeout=POLL_SECS, allowed_updates=WANTED)
        except RetryAfter as limit:
            await asyncio.sleep(seconds(limit.retry_after))
        except TelegramError as error:
            if (problem := _PROBLEMS.get(type(error), "Telegram can't be reached.")) != logged:
                log.warning("%s Still trying.", logged := problem)
            await asyncio.sleep(pause_secs)
            pause_secs = min(2 * pause_secs, LONGEST_PAUSE_SECS)


async def _one_by_one(updates: list[Update], handle: Handle) -> None:
    for update in updates:
        try:
            await handle(update)
        except TelegramError as error:
            log.warning("A Telegram message got no reply (%s).", type(error).__name__)
        except Exception:  # or one bad update would come back for ever
            log.exception("A Telegram message failed")
