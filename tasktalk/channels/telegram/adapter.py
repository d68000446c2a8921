"""Translates between one linked chat's messages and the Router's utterances and replies."""

import asyncio
from collections.abc import AsyncIterator
from dataclasses import replace

from telegram import CallbackQuery, Message

from tasktalk.api import Host, ModalityAdapter, Refusal, Reply, Utterance, VoiceFormatter
from tasktalk.channels.telegram import layout, opus
from tasktalk.channels.telegram.buttons import ANSWER, buttons_for
from tasktalk.channels.telegram.wire import Text, VoiceNote, Wire


class TelegramAdapter(ModalityAdapter[Message | CallbackQuery, Text | VoiceNote]):
    """A voice note is answered with what was heard, the reply in text, and the reply aloud."""

    def __init__(self, host: Host, wire: Wire, user_id: str, conversation_id: str) -> None:
        self._host = host
        self._wire = wire
        self._blank = Utterance(user_id=user_id, conversation_id=conversation_id)
        self._heard: str | None = None
        self._interruptions = 0

    async def transcribe(self, raw: Message | CallbackQuery) -> Utterance:
        self._heard = None
        if isinstance(raw, CallbackQuery):
            return self._pressed(raw)
        # A chat's messages are numbered afresh for each bot, so the time is part of the id.
        request_id = f"telegram/{raw.chat_id}/{raw.message_id}/{raw.date.timestamp():.0f}"
        said = replace(self._blank, text=raw.text or "", sent_at=raw.date, request_id=request_id)
        if raw.voice:
            said = await self._host.hear(await self._wire.download(raw.voice), said)
            self._heard = said.text
        return said

    async def synthesize(self, reply: Reply) -> AsyncIterator[Text | VoiceNote]:
        interruptions = self._interruptions
        async for part in self._parts(reply):
            if self._interruptions > interruptions:
                return
            yield part

    async def handle_interrupt(self) -> None:
        self._interruptions += 1

    def _pressed(self, press: CallbackQuery) -> Utterance:
        if not (answer := ANSWER.fullmatch(press.data or "")):
            raise Refusal("error.old_button")
        return replace(
            self._blank,
            text=answer["words"],
            question_id=answer["question_id"],
            request_id=f"telegram/{press.id}",
        )

    async def _parts(self, reply: Reply) -> AsyncIterator[Text | VoiceNote]:
        if self._heard:
            yield Text(f"🎤 {self._heard}")
        texts = list(layout.messages(reply.reply))
        for text in texts:
            yield replace(text, buttons=buttons_for(reply)) if text is texts[-1] else text
        if self._heard is not None:
            spoken = await self._host.word(self._blank.user_id, reply, VoiceFormatter)
            if wav := await self._host.speak(spoken):
                yield VoiceNote(await asyncio.to_thread(opus.from_wav, wav))
