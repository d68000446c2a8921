"""Decides what each update is: a stranger's, a command, a turn, or a button."""

import asyncio
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from http import HTTPStatus
from typing import Literal, TypeVar

from telegram import CallbackQuery, Chat, Message, Update, User
from telegram.error import Forbidden, TelegramError

from tasktalk.api import Host, Language, Refusal, Reply, Utterance
from tasktalk.channels.telegram.adapter import TelegramAdapter
from tasktalk.channels.telegram.buttons import REMINDER, without_row_of
from tasktalk.channels.telegram.phrases import phrase
from tasktalk.channels.telegram.wire import Wire

T = TypeVar("T")

OUTAGE_PAUSE_SECS = 2


_FOR_GOOD = (HTTPStatus.NOT_FOUND, HTTPStatus.CONFLICT)
_COMMAND = re.compile(r"/(start|link|unlink|help)(?:@\w+)?(?:\s+(.*))?", re.DOTALL | re.IGNORECASE)
_CODE = re.compile(r"(?:[A-Z0-9]{4}-){2}[A-Z0-9]{4}", re.IGNORECASE)


@dataclass
class Chats:
    host: Host
    wire: Wire
    _languages: dict[int, Language] = field(default_factory=dict)
    """Of each linked chat's last reply."""

    async def handle(self, update: Update) -> None:
        if not (chat := update.effective_chat):
            return
        if chat.type != Chat.PRIVATE:
            await self._leave(chat)
            return
        user_id = await _despite_outages(partial(self.host.user_at, str(chat.id)))
        if update.callback_query:
            await self._on_press(update.callback_query, chat.id, user_id)
        elif update.message:
            try:
                await self._on_message(update.message, user_id)
            except Refusal as refusal:
                await self._notify(chat.id, await self._worded(refusal, update.message, user_id))

    async def deliver(self, chat_id: int, reply: Reply) -> None:
        if not (user_id := await self.host.user_at(str(chat_id))):
            return
        if reply.conversation_id != await self.host.conversation(user_id, str(chat_id)):
            reply = reply.model_copy(update={"question_id": None})  # it can't be answered here
        try:
            await self._reply(chat_id, await self._adapter(chat_id, user_id), reply)
        except Forbidden:  # they have blocked the bot
            await self.host.unlink(str(chat_id))
        except TelegramError as error:
            raise ConnectionError(f"Telegram did not take it ({type(error).__name__})") from None

    async def _on_message(self, message: Message, user_id: str | None) -> None:
        text, address = (message.text or "").strip(), str(message.chat_id)
        command = _COMMAND.fullmatch(text)
        name, code = (command[1].lower(), command[2]) if command else (None, None)
        if (code and name in ("start", "link")) or (not user_id and _CODE.fullmatch(text)):
            await _despite_outages(partial(self.host.link, code or text, address))
            await self._say(message, "linked", "help")
        elif user_id is None:
            await self._say(message, "stranger")
        elif name == "unlink":
            await _despite_outages(partial(self.host.unlink, address))
            await self._say(message, "unlinked")
        elif name:
            await self._say(message, "help")
        elif text or message.voice:
            await self._take_turn(message, user_id)
        elif message.effective_attachment:
            await self._say(message, "unreadable")

    async def _take_turn(self, message: Message, user_id: str) -> None:
        adapter = await self._adapter(message.chat_id, user_id)
        try:
            utterance = await adapter.transcribe(message)
        except TelegramError:
            await self._say(message, "not_fetched")
            return
        reply = await _despite_outages(partial(self.host.respond, utterance))
        await self._reply(message.chat_id, adapter, reply)

    async def _on_press(self, press: CallbackQuery, chat_id: int, user_id: str | None) -> None:
        try:
            if user_id is None:
                raise Refusal(phrase("unlinked", self._languages.get(chat_id, "en")))
            adapter = await self._adapter(chat_id, user_id)
            reply = await _despite_outages(partial(self._act_on, press, adapter, user_id))
        except Refusal as refusal:
            language = self._language(chat_id, press.from_user)
            toast = await self.host.word_refusal(refusal, Utterance(user_id=""), language)
            await _acknowledge(press, toast, is_spent=refusal.status in _FOR_GOOD)
        else:
            await _acknowledge(press, None, is_spent=True)
            await self._reply(chat_id, adapter, reply)

    async def _act_on(self, press: CallbackQuery, adapter: TelegramAdapter, user_id: str) -> Reply:
        if not (button := REMINDER.fullmatch(press.data or "")):
            return await self.host.respond(await adapter.transcribe(press))
        choice: Literal["done", "snooze"] = "done" if button["choice"] == "done" else "snooze"
        task_id, version = int(button["task_id"]), int(button["version"])
        return await self.host.answer_reminder(
            user_id, task_id, version, choice, request_id=f"telegram/{press.id}"
        )

    async def _adapter(self, chat_id: int, user_id: str) -> TelegramAdapter:
        conversation = partial(self.host.conversation, user_id, str(chat_id))
        return TelegramAdapter(self.host, self.wire, user_id, await _despite_outages(conversation))

    async def _reply(self, chat_id: int, adapter: TelegramAdapter, reply: Reply) -> None:
        self._languages[chat_id] = reply.language
        async for part in adapter.synthesize(reply):
            await self.wire.send(chat_id, part)

    async def _say(self, to: Message, *keys: str) -> None:
        language = self._language(to.chat_id, to.from_user)
        await self._notify(to.chat_id, " ".join(phrase(key, language) for key in keys))

    async def _worded(self, refusal: Refusal, to: Message, user_id: str | None) -> str:
        text = to.text or ""
        is_talk = user_id and not _COMMAND.fullmatch(text.strip())
        said = Utterance(user_id=user_id or "", text=text if is_talk else "")
        return await self.host.word_refusal(refusal, said, self._language(to.chat_id, to.from_user))

    def _language(self, chat_id: int, sender: User | None) -> Language:
        is_urdu = sender and sender.language_code == "ur"
        return self._languages.get(chat_id, "ur" if is_urdu else "en")

    async def _notify(self, chat_id: int, text: str) -> None:
        """Never waits out a 429, by which a stranger's flood would hold up everyone."""
        with suppress(TelegramError):
            await self.wire.bot.send_message(chat_id, text)

    async def _leave(self, group: Chat) -> None:
        await self._notify(group.id, phrase("group", "en"))
        with suppress(TelegramError):
            await group.leave()


async def _acknowledge(press: CallbackQuery, toast: str | None, *, is_spent: bool) -> None:
    """Both steps fail for a press that is old or repeated, and that is no matter."""
    with suppress(TelegramError):
        await press.answer(toast and toast[: CallbackQuery.MAX_ANSWER_TEXT_LENGTH])
    if is_spent and isinstance(press.message, Message) and (buttons := press.message.reply_markup):
        data = press.data or ""
        left = without_row_of(data, buttons) if REMINDER.fullmatch(data) else None
        with suppress(TelegramError):
            await press.edit_message_reply_markup(left)


async def _despite_outages(work: Callable[[], Awaitable[T]]) -> T:
    """While the database is away the update waits, unconfirmed."""
    while True:
        try:
            return await work()
        except Refusal as refusal:
            if refusal.status != HTTPStatus.SERVICE_UNAVAILABLE:
                raise
        await asyncio.sleep(OUTAGE_PAUSE_SECS)
