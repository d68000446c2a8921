"""The assistant as a channel or a Python program sees it."""

from collections.abc import AsyncGenerator, Callable
from contextlib import aclosing
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from sqlmodel import Session

from tasktalk.adapters.voice import CallManager
from tasktalk.errors import Refusal
from tasktalk.protocol import Assistant, Cues, Draft, Language, Reply, Style, Utterance
from tasktalk.router.announcer import worded
from tasktalk.router.formatting.base import Formatter
from tasktalk.services.accounts import Accounts
from tasktalk.services.links import Links
from tasktalk.services.reminders import answering
from tasktalk.services.transaction.direct import Direct
from tasktalk.services.transaction.idempotency import Receipt
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.conversations import standing_conversation
from tasktalk.settings import OWNER, Settings
from tasktalk.storage.database import Database


@dataclass(frozen=True)
class Parts:
    """What every host works with."""

    settings: Settings
    assistant: Assistant
    database: Database
    accounts: Accounts
    links: Links
    calls: CallManager
    formatter_of: Callable[[type[Formatter]], Formatter]


class Host(Assistant):
    """It acts for whichever user it is told to: knowing who is speaking is the caller's job."""

    def __init__(self, parts: Parts, name: str, formatter: type[Formatter]) -> None:
        self._parts = parts
        self._assistant = parts.assistant
        self._name = name
        self._formatter = formatter

    async def say(
        self,
        text: str,
        user_id: str = OWNER,
        *,
        place: str = "",
        timezone: str | None = None,
        request_id: str | None = None,
    ) -> Reply:
        """One whole turn, in the user's lasting conversation in `place`."""
        utterance = Utterance(
            user_id=user_id,
            text=text,
            style="voice" if self._formatter.style == "voice" else "text",
            conversation_id=await self.conversation(user_id, place),
            timezone=timezone,
            request_id=request_id,
            waits=True,
        )
        reply = first = await self.respond(utterance)
        async for grown in self.see_through(utterance, first):
            reply = grown
        return await self.word(user_id, reply)

    async def reminders(self, user_id: str = OWNER) -> AsyncGenerator[Reply, None]:
        """Reminders and other news: what nobody has been told yet, then each as it comes."""
        async with aclosing(self.news(user_id, "text")) as replies:
            async for reply in replies:
                yield await self.word(user_id, reply)

    async def word(
        self, user_id: str, reply: Reply, formatter: type[Formatter] | None = None
    ) -> Reply:
        """The same reply in a formatter's words: by default, this host's."""

        def now(session: Session) -> datetime:
            return Scope(session, user_id).now

        writer = self._parts.formatter_of(formatter or self._formatter)
        text = writer.word(reply.results, reply.language, await self._parts.database.read(now))
        return reply.model_copy(update={"reply": text})

    async def conversation(self, user_id: str, place: str = "") -> str:
        """The id of the user's one lasting conversation in a place, such as a chat room."""
        return await standing_conversation(self._parts.database, user_id, f"{self._name}/{place}")

    async def ensure_user(self, user_id: str) -> None:
        """Makes the account if there is none."""
        await self._parts.accounts.ensure_user(user_id)

    async def link(self, code: str, address: str) -> str:
        """Ties an address in this channel to the user whose one-time code it is; gives their id."""
        return await self._parts.links.link(self._name, address, code)

    async def user_at(self, address: str) -> str | None:
        """None for a stranger."""
        return await self._parts.links.user_at(self._name, address)

    async def unlink(self, address: str) -> None:
        await self._parts.links.unlink(self._name, address)

    async def hear(self, audio: bytes, blank: Utterance) -> Utterance:
        """Puts an audio file's words into `blank`, which says who spoke and where."""
        return await self._parts.calls.notes.hear(audio, blank)

    async def speak(self, reply: Reply) -> bytes | None:
        """A WAV file of a reply worded for voice, unless it is too long or has no voice."""
        return await self._parts.calls.notes.speak(reply)

    async def answer_reminder(
        self,
        user_id: str,
        task_id: int,
        version: int,
        choice: Literal["done", "snooze"],
        *,
        request_id: str | None = None,
    ) -> Reply:
        """Ticks off a task that rang, or has it ring in 10 minutes. Refused if it has changed."""
        direct = Direct(self._parts.settings, self._parts.database, user_id)
        writer = self._parts.formatter_of(self._formatter)

        def act(scope: Scope) -> Reply:
            news = answering.answer(scope, task_id, version, choice)
            return worded(writer, scope, news).model_copy(update={"wrote": True})

        receipt = Receipt(request_id, (choice, task_id, version))
        return Reply.model_validate(await direct.write(receipt, act))

    # `Assistant` describes the rest.

    async def respond(self, utterance: Utterance) -> Reply:
        return await self._assistant.respond(utterance)

    def see_through(self, utterance: Utterance, reply: Reply) -> AsyncGenerator[Reply, None]:
        return self._assistant.see_through(utterance, reply)

    async def admit(self, utterance: Utterance) -> None:
        await self._assistant.admit(utterance)

    async def word_refusal(
        self, refusal: Refusal, said: Utterance, otherwise: Language = "en"
    ) -> str:
        return await self._assistant.word_refusal(refusal, said, otherwise)

    async def understand(self, utterance: Utterance) -> Draft:
        return await self._assistant.understand(utterance)

    async def open_conversation(
        self, user_id: str, conversation_id: str | None, timezone: str | None
    ) -> str:
        return await self._assistant.open_conversation(user_id, conversation_id, timezone)

    async def cues(self, user_id: str, conversation_id: str) -> Cues:
        return await self._assistant.cues(user_id, conversation_id)

    async def cut_short(self, user_id: str, conversation_id: str, heard_chars: int) -> None:
        await self._assistant.cut_short(user_id, conversation_id, heard_chars)

    def news(self, user_id: str, style: Style) -> AsyncGenerator[Reply, None]:
        return self._assistant.news(user_id, style)
