"""Two server processes that share only a PostgreSQL database and a secret, as two machines do."""

import asyncio
import json
import secrets
import time
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager
from datetime import UTC, datetime, timedelta

import httpx
import jwt
import psycopg
import pytest
from websockets.asyncio.client import connect

from tests.support.api import following
from tests.support.fake_telegram import TOKEN, FakeTelegram
from tests.support.server import Server
from tests.support.waiting import until

SECRET = secrets.token_hex(32)
TURNS_PER_MINUTE = 10


class Telegram(FakeTelegram):
    is_polled = False

    def _getupdates(self, form):
        self.is_polled = True
        return super()._getupdates(form)


@pytest.fixture(scope="module")
def shared_url(postgres):
    return postgres.new_database()


@pytest.fixture(scope="module")
def workers(shared_url, tmp_path_factory):
    """They start at once on an empty database. Each has its own Telegram, to tell who polls."""

    def worker(telegram):
        server = Server(
            tmp_path_factory.mktemp("worker"),
            TASKTALK_DATABASE_URL=shared_url,
            TASKTALK_JWT_SECRET=SECRET,
            TASKTALK_SPEECH="false",
            TASKTALK_TURNS_PER_MINUTE=str(TURNS_PER_MINUTE),
            TASKTALK_TELEGRAM_TOKEN=TOKEN,
            TASKTALK_TELEGRAM_URL=telegram.url,
        )
        server.telegram = telegram
        return server

    with ExitStack() as running:
        both = [worker(running.enter_context(Telegram())) for _ in range(2)]
        with ThreadPoolExecutor() as threads:
            started = threads.map(running.enter_context, both)
        yield list(started)


class User:
    def __init__(self, workers):
        self.id = uuid.uuid4().hex
        self.token = jwt.encode({"sub": self.id, "exp": time.time() + 3600}, SECRET)
        self.here, self.there = self.both = [self._client(worker) for worker in workers]

    def _client(self, worker):
        return httpx.AsyncClient(
            base_url=f"{worker.url}/api/{self.id}",
            headers={"Authorization": f"Bearer {self.token}"},
            timeout=60,
            trust_env=False,
        )


@pytest.fixture
async def user(workers):
    user = User(workers)
    async with user.here, user.there:
        yield user


async def post(api, path, **body):
    return (await api.post(path, json=body)).raise_for_status().json()


async def titles(api):
    return [task["title"] for task in (await api.get("tasks")).json()["tasks"]]


@asynccontextmanager
async def caught_up(api):
    async with following(api) as events:
        assert (await anext(events))[0] == "reset"
        yield events


async def first(name, events):
    return await anext(data async for kind, data in events if kind == name)


def test_both_start_although_their_migrations_race(workers, shared_url):
    with psycopg.connect(shared_url) as connection:
        assert connection.execute("SELECT count(*) FROM alembic_version").fetchone() == (1,)
    assert not any("Traceback" in worker.log.read_text() for worker in workers)


async def test_a_question_asked_by_one_is_answered_on_the_other(user):
    await post(user.here, "tasks", title="oil the gate")
    asked = await post(user.here, "chat", message="delete oil the gate")
    assert (asked["awaiting"], await titles(user.there)) == ("confirmation", ["oil the gate"])
    await post(user.there, "chat", message="yes", conversation_id=asked["conversation_id"])
    assert await titles(user.here) == []


@pytest.mark.parametrize(
    ("path", "body"), [("chat", {"message": "add rice"}), ("tasks", {"title": "rice"})]
)
async def test_a_request_sent_to_both_at_once_writes_once(user, path, body):
    sent = (post(api, path, request_id="once", **body) for api in user.both * 3)
    answer, *repeats = await asyncio.gather(*sent)
    assert repeats == [answer] * 5
    assert await titles(user.here) == ["rice"]


async def test_the_rate_limit_is_one_for_both(user):
    sent = (api.post("chat", json={"message": "hello"}) for api in user.both * TURNS_PER_MINUTE)
    statuses = sorted(response.status_code for response in await asyncio.gather(*sent))
    assert statuses == [200] * TURNS_PER_MINUTE + [429] * TURNS_PER_MINUTE


async def test_a_change_on_one_reaches_a_page_on_the_other(user):
    async with caught_up(user.there) as events:
        tea = await post(user.here, "tasks", title="tea")
        assert (await first("changed", events))["tasks"] == [tea]


async def test_a_reminder_rings_once_and_is_heard_on_both(user, shared_url):
    async with caught_up(user.here) as here, caught_up(user.there) as there:
        due = (datetime.now(UTC) + timedelta(seconds=3)).isoformat(timespec="seconds")
        await post(user.here, "tasks", title="feed the hens", due=due)
        heard = [await first("news", events) for events in (here, there)]
    assert "feed the hens" in heard[0]["reply"]
    assert heard[0]["news_id"] == heard[1]["news_id"]
    with psycopg.connect(shared_url) as connection:
        left = "SELECT count(*) FROM jobs WHERE user_id = %s AND run_at IS NOT NULL"
        told = "SELECT count(*) FROM events WHERE user_id = %s AND kind = 'news'"
        counts = [connection.execute(query, [user.id]).fetchone() for query in (left, told)]
    assert counts == [(0,), (1,)]


async def test_the_limit_on_calls_is_one_for_both(user):
    async def dial(api):
        url = f"{api.base_url.copy_with(scheme='ws')}voice"
        socket = await calls.enter_async_context(connect(url, proxy=None))
        await socket.send(json.dumps({"type": "start", "token": user.token, "sample_rate": 16_000}))
        return socket, json.loads(await socket.recv())

    async with AsyncExitStack() as calls:
        opened = await asyncio.gather(*map(dial, user.both * 4))
        assert {event["type"] for _, event in opened} == {"ready"}
        assert "8 calls" in (await dial(user.there))[1]["message"]
        await opened[0][0].close()

        async def gets_through():
            return (await dial(user.there))[1]["type"] == "ready"

        await until(gets_through)


async def test_one_has_a_duty_until_it_stops_and_then_the_other_has(workers):
    [holder] = await until(lambda: [worker for worker in workers if worker.telegram.is_polled])
    [other] = set(workers) - {holder}
    await asyncio.to_thread(holder.__exit__)
    try:
        await until(lambda: other.telegram.is_polled)
    finally:
        holder.telegram.is_polled = False
        await asyncio.to_thread(holder.__enter__)  # the other tests may run after this one
    assert not holder.telegram.is_polled
