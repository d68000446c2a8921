"""Plain text in, plain text out: TaskTalk for curl, shell scripts and phone shortcuts."""

from collections.abc import AsyncIterator

from fastapi import APIRouter, HTTPException, Request
from fastapi.responses import StreamingResponse

from tasktalk.api import AuthenticatedUser, Channel, Host, ModalityAdapter, Reply, Utterance


class Lines(ModalityAdapter[bytes, str]):
    def __init__(self, host: Host, user_id: str) -> None:
        self.host, self.user_id, self.unsent = host, user_id, list[str]()

    async def transcribe(self, raw: bytes) -> Utterance:
        if "\ufffd" in (text := raw.decode(errors="replace")):
            raise HTTPException(422, "The message must be UTF-8.")
        lasting = await self.host.conversation(self.user_id)
        return Utterance(user_id=self.user_id, text=text, conversation_id=lasting)

    async def synthesize(self, reply: Reply) -> AsyncIterator[str]:
        self.unsent = reply.reply.splitlines()
        while self.unsent:
            yield f"{self.unsent.pop(0)}\n"

    async def handle_interrupt(self) -> None:
        self.unsent.clear()


class Plain(Channel):
    name = "plain"

    def routes(self) -> APIRouter:
        routes = APIRouter(prefix="/plain/{user_id}")
        routes.post("")(self.say)
        routes.get("/reminders")(self.reminders)
        return routes

    async def say(self, user: AuthenticatedUser, request: Request) -> StreamingResponse:
        lines = Lines(self.host, user)
        reply = await self.host.respond(await lines.transcribe(await request.body()))
        plainly = await self.host.word(user, reply)
        return StreamingResponse(lines.synthesize(plainly), media_type="text/plain")

    async def reminders(self, user: AuthenticatedUser) -> StreamingResponse:
        lines = (" ".join(news.reply.split()) + "\n" async for news in self.host.reminders(user))
        return StreamingResponse(lines, media_type="text/plain")
