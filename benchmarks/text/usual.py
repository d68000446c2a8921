"""TaskTalk's brain, experts and tables, in an ADK agent of the usual form.

ADK keeps the conversation in a `DatabaseSessionService`, and calls the model again to word the
tools' results. The embedded model can't write, so that call costs one pass of it over the reply,
which comes from the template. Any model that did write would take far longer.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncGenerator, Callable
from contextlib import closing

from google.adk.agents import LlmAgent
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService
from google.genai import types

from tasktalk.app import App
from tasktalk.protocol import Reply, Utterance
from tasktalk.router import prompt
from tasktalk.router.agent import RUN_CONFIG, ExpertTool
from tasktalk.router.brains.embedded.brain import EmbeddedBrain
from tasktalk.router.brains.understanding import message_of
from tasktalk.router.pending import Context, PendingTurn


class WordingBrain(BaseLlm):
    model: str = "embedded"
    embedded: EmbeddedBrain
    turn: Callable[[], PendingTurn]
    wording_secs: list[float] = []

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        if llm_request.contents[-1].parts[0].function_response:
            yield await self._worded()
        else:
            understanding = await self.embedded.understand(message_of(llm_request), None)
            self.turn().understand_as(understanding)
            yield LlmResponse(content=understanding.as_response().content)

    async def _worded(self) -> LlmResponse:
        began = time.perf_counter()
        reply = (await self.turn().acted()).reply.reply
        await asyncio.to_thread(self.embedded.tagger.read, reply)
        self.wording_secs.append(time.perf_counter() - began)
        return LlmResponse(content=types.ModelContent(reply))


class Usual:
    """Takes one turn at a time. It skips the read that TaskTalk makes before a model call."""

    def __init__(self, app: App) -> None:
        self._actor = app.router._actor
        self.brain = WordingBrain(embedded=app.router._brain, turn=lambda: self._turn)
        experts = self._actor.experts.values()
        agent = LlmAgent(
            name="router",
            model=self.brain,
            instruction=lambda _: prompt.instruction("text", None),
            tools=[ExpertTool(expert, lambda _: self._turn) for expert in experts],
        )
        # A file of its own, as both have a table named "events", but as quick and as durable.
        file = app.settings.data_dir / "sessions.db"
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        self.sessions = DatabaseSessionService(f"sqlite+aiosqlite:///{file}")
        self._runner = Runner(
            app_name="usual", agent=agent, session_service=self.sessions, auto_create_session=True
        )

    async def respond(self, said: Utterance) -> Reply:
        self._turn = PendingTurn(said, Context(None, []), self._actor)
        self._turn.committed.set()
        async for _ in self._runner.run_async(
            user_id=said.user_id,
            session_id=said.conversation_id,
            new_message=types.UserContent(said.text),
            run_config=RUN_CONFIG,
        ):
            pass
        return (await self._turn.acted()).reply
