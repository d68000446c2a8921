"""What the tests of faults share."""

import asyncio
import socket
import threading
from contextlib import asynccontextmanager

import uvicorn

from tasktalk.app import App
from tasktalk.services.transaction import feed
from tasktalk.settings import OWNER, Settings
from tasktalk.web.server import create_api
from tests.support.person import Person
from tests.support.waiting import until
from tests.support.wire import Client

ASK = "ask Researcher which tent to buy"
ANSWER = "Buy a dome tent. It is light. It packs small."
WHOLE = f"**Researcher** says:\n\n{ANSWER}"
QUIET = {"TASKTALK_SPEECH": "false", "TASKTALK_TURNS_PER_MINUTE": "0", "HF_HUB_OFFLINE": "1"}


@asynccontextmanager
async def serving(folder, database_url=None):
    """An App with its job runner, on a socket but in this process. Gives it and its address."""
    settings = Settings(
        data_dir=folder, database_url=database_url, speech=False, turns_per_minute=0
    )
    async with App(settings) as app:
        app.jobs.start()
        listener = socket.create_server(("127.0.0.1", 0))
        server = uvicorn.Server(uvicorn.Config(create_api(app), lifespan="off", log_config=None))
        running = asyncio.create_task(server.serve([listener]))
        await until(lambda: server.started)
        try:
            yield app, f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            await running


async def client_of(app, url, user_id=OWNER):
    return Client(url, user_id, await app.accounts.issue_token(user_id))


async def owners_token(folder, database_url=None):
    """For a server in another process, without the seconds that `tasktalk token` takes to start."""
    async with App(Settings(data_dir=folder, database_url=database_url)) as app:
        return await app.accounts.issue_token(OWNER)


async def slow_agent(client, llm):
    """Researcher begins its next answer at once, and ends it when the event is set."""
    (await client.post("agents", json={"name": "Researcher", **llm.agent})).raise_for_status()
    llm.will(text=ANSWER, gate=(gate := threading.Event()))
    return gate


async def news(app):
    def so_far(scope):
        return app.announcer.between(scope, 0, feed.latest(scope.session, OWNER), "text")

    return [one.reply for one in await Person(app, OWNER).read(so_far)]
