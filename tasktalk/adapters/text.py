"""The text channel: a message in, and the reply whole or as a stream of events."""

import re
from collections.abc import AsyncGenerator, AsyncIterator
from contextlib import aclosing
from typing import Annotated

from pydantic import BaseModel, Field

from tasktalk.adapters.base import ModalityAdapter
from tasktalk.errors import Refusal
from tasktalk.protocol import MAX_MESSAGE_CHARS, Assistant, Event, Reply, Utterance
from tasktalk.services.tasks.models import Identifier, SentAt, Storable, Trimmed, ZoneName


class ChatMessage(BaseModel):
    message: Annotated[str, Trimmed, Field(max_length=MAX_MESSAGE_CHARS), Storable]
    conversation_id: Identifier | None = Field(None, description="Left out: a new conversation")
    timezone: ZoneName | None = Field(None, description="IANA name; remembered for the user")
    sent_at: SentAt | None = Field(
        None, description="When the person said it; 'tomorrow' counts from this"
    )
    request_id: Identifier | None = Field(None, description="A repeat gets the first answer")
    question_id: Identifier | None = Field(None, description="409 unless it is the open question's")
    explain: bool = Field(False, description="Adds the turn's stages, as `trace`")


class TextAdapter(ModalityAdapter[ChatMessage, Event]):
    """One user's side of one exchange at a time."""

    def __init__(self, assistant: Assistant, user_id: str) -> None:
        self._assistant = assistant
        self._user_id = user_id
        self._interrupted = False
        self._sent_chars = 0

    async def transcribe(self, raw: ChatMessage) -> Utterance:
        self._interrupted, self._sent_chars = False, 0
        fields = raw.model_dump(exclude={"message"})
        return Utterance(user_id=self._user_id, text=raw.message, waits=True, **fields)

    async def synthesize(self, reply: Reply) -> AsyncIterator[Event]:
        events = [
            *(Event("result", result) for result in reply.results),
            *self._deltas(reply),
            Event("done", reply.model_dump(mode="json")),
        ]
        for event in events:
            if self._interrupted:
                return
            yield event

    async def handle_interrupt(self) -> None:
        self._interrupted = True

    async def answer(self, raw: ChatMessage) -> Reply:
        utterance = await self.transcribe(raw)
        reply = await self._assistant.respond(utterance)
        async for grown in self._growing(utterance, reply):
            reply = grown
        return reply

    async def stream(self, raw: ChatMessage) -> AsyncIterator[Event]:
        """A request that is refused outright raises here, while it can still have a status code."""
        utterance = await self.transcribe(raw)
        await self._assistant.admit(utterance)
        return self._events(utterance)

    async def _events(self, utterance: Utterance) -> AsyncIterator[Event]:
        yield Event("status", {"state": "thinking"})
        try:
            reply = await self._assistant.respond(utterance)
            async with aclosing(self._growing(utterance, reply)) as replies:
                async for reply in replies:
                    for event in self._deltas(reply):
                        yield event
        except Refusal as refusal:
            message = await self._assistant.word_refusal(refusal, utterance)
            yield Event("error", {"message": message, "status": refusal.status})
            return
        async for event in self.synthesize(reply):
            yield event

    async def _growing(self, utterance: Utterance, reply: Reply) -> AsyncGenerator[Reply, None]:
        """If the client leaves, an agent's answer comes as news."""
        async with aclosing(self._assistant.see_through(utterance, reply)) as replies:
            while not self._interrupted and (grown := await anext(replies, None)):
                yield grown

    def _deltas(self, reply: Reply) -> list[Event]:
        """What has not been sent of it yet."""
        unsent, self._sent_chars = reply.reply[self._sent_chars :], len(reply.reply)
        return [Event("delta", {"text": line}) for line in re.findall(r"(?s).+?(?:\n+|$)", unsent)]
