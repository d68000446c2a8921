import resource
import sqlite3
from contextlib import closing, contextmanager

import pytest
from sqlalchemy import text

from tasktalk.errors import Unavailable
from tasktalk.storage import failures
from tasktalk.storage.tables import UserRow
from tests.support.faults import ASK, QUIET, WHOLE, owners_token, slow_agent
from tests.support.server import Server
from tests.support.waiting import until
from tests.support.wire import Client

FULL = str(Unavailable(failures.FULL))


@contextmanager
def no_room(process):
    """The kernel refuses that process every write to a file, its log included."""
    usual = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (0, usual[1]))
    yield
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, usual)


async def test_a_full_disk_refuses_writes_and_all_goes_on_once_it_is_freed(tmp_path, llm):
    with Server(tmp_path, **QUIET) as server:
        client = Client(server.url, "owner", await owners_token(tmp_path / "data"))
        async with client, client.following() as feed:
            await client.say("add rice")
            gate = await slow_agent(client, llm)
            async with client.calling() as call:  # where a turn never waits for an agent
                await call.type(ASK)
                await until(lambda: llm.asked)

            with no_room(server.process):
                gate.set()
                for refused in (
                    await client.say("add milk", request_id="milk"),
                    await client.post("tasks", json={"title": "jam"}),
                ):
                    assert (refused.status_code, refused.json()["detail"]) == (503, FULL)
                assert await client.titles() == ["rice"]

            assert (await feed.next("news"))["reply"] == WHOLE
            assert (await client.say("add milk", request_id="milk")).is_success
            assert await client.titles() == ["milk", "rice"]
    assert len(llm.asked) == 1
    with closing(sqlite3.connect(tmp_path / "data" / "tasktalk.db")) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


async def test_sqlite_out_of_pages_keeps_none_of_the_write(app):
    def overfill(session):
        session.exec(text("PRAGMA max_page_count = 1"))  # which means: no more than it has
        session.add_all(UserRow(id=f"user {number}") for number in range(2_000))

    with pytest.raises(Unavailable, match="disk is full"):
        await app.database.write(overfill)
    assert await app.database.read(lambda session: session.get(UserRow, "user 0")) is None
