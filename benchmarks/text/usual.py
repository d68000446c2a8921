"""TaskTalk's brain, experts and tables, in an ADK agent of the usual form.

ADK keeps the conversation in a `DatabaseSessionService`, and calls the model again to word the
tools' results. The embedded model can't write, so that call costs one pass of it over the reply,
which comes from the template. Any model that did write would take far longer.
"""

import asyncio
import sqlite3
import time
from collections.abc import AsyncGenerator
from contextlib import closing
from datetime import UTC, datetime

from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.runners import Runner
from google.adk.sessions import DatabaseSessionService
from google.genai import types

from tasktalk.app import App
from tasktalk.protocol import Reply, Utterance
from tasktalk.router.agent import RouterModel, build_agent
from tasktalk.router.agent_run import AgentRun, current_run
from tasktalk.router.brains.choice import packaged_tagger
from tasktalk.router.router import RUN_CONFIG
from tasktalk.router.understanding import Context


class WordingModel(RouterModel):
    wording_secs: list[float] = []

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        if (acting := current_run.get().acting).done():
            began = time.perf_counter()
            await asyncio.to_thread(packaged_tagger().read, acting.result().reply.reply)
            self.wording_secs.append(time.perf_counter() - began)
        async for response in super().generate_content_async(llm_request):
            yield response


class Usual:
    """Takes one turn at a time. It skips the read that TaskTalk makes before a model call."""

    def __init__(self, app: App) -> None:
        self._router = app.router
        agent = build_agent(app.router._actor.experts)
        agent.model = self.brain = WordingModel()
        agent.include_contents = "default"
        # A file of its own, as both have a table named "events", but as quick and as durable.
        file = app.settings.data_dir / "sessions.db"
        with closing(sqlite3.connect(file)) as connection:
            connection.execute("PRAGMA journal_mode=WAL")
        self.sessions = DatabaseSessionService(f"sqlite+aiosqlite:///{file}")
        self._runner = Runner(
            app_name="usual", agent=agent, session_service=self.sessions, auto_create_session=True
        )

    async def respond(self, said: Utterance) -> Reply:
        run = AgentRun(Context(said, datetime.now(UTC)), self._router._brain, self._router._actor)
        current_run.set(run)
        run.ends_in_text = True
        run.committed.set()
        async for _ in self._runner.run_async(
            user_id=said.user_id,
            session_id=said.conversation_id,
            new_message=types.UserContent(said.text),
            run_config=RUN_CONFIG,
        ):
            pass
        return run.acting.result().reply
