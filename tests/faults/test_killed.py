import asyncio
from contextlib import suppress

import httpx

from tests.support.faults import QUIET, owners_token
from tests.support.server import Server
from tests.support.wire import Client

WRITERS = 6
ANSWERS_BEFORE_KILL = 30


async def add(client, number):
    """Half by conversation and half directly."""
    title = f"order part {number}"
    if number % 2:
        sent = await client.say(f'add "{title}"', request_id=title)
    else:
        sent = await client.post("tasks", json={"title": title, "request_id": title})
    return sent.raise_for_status().json()


async def test_kill_9_loses_no_answered_write_and_a_resend_doubles_none(tmp_path, database_url):
    database = {"TASKTALK_DATABASE_URL": database_url} if database_url else {}
    server = Server(tmp_path, **QUIET, **database)
    token = await owners_token(tmp_path / "data", database_url)
    sent, answered = [], {}

    async def keep_adding():
        with suppress(httpx.TransportError):
            while True:
                sent.append(number := len(sent))
                answered[number] = await add(client, number)
                if len(answered) == ANSWERS_BEFORE_KILL:
                    server.process.kill()

    with server:
        async with Client(server.url, "owner", token) as client:
            await asyncio.gather(*(keep_adding() for _ in range(WRITERS)))
    assert len(sent) > len(answered) >= ANSWERS_BEFORE_KILL

    with server:
        async with Client(server.url, "owner", token) as client:
            assert {f"order part {number}" for number in answered} <= set(await client.titles())
            again = {number: await add(client, number) for number in sent}
            assert {number: again[number] for number in answered} == answered
            assert await client.titles() == sorted(f"order part {number}" for number in sent)
