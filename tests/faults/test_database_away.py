import asyncio
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import event

from tasktalk.adapters.voice import CloseCode
from tasktalk.adapters.voice.call import credential
from tasktalk.errors import Unavailable
from tasktalk.services.agents import queries
from tasktalk.services.jobs import runner
from tasktalk.storage import database, failures
from tasktalk.web import events
from tests.support.api import client_for
from tests.support.faults import ASK, WHOLE, client_of, news, serving, slow_agent
from tests.support.postgres import Postgres
from tests.support.waiting import until

AWAY, UNCONFIRMED = (str(Unavailable(key)) for key in (failures.AWAY, failures.UNCONFIRMED))


def refusals_of(monkeypatch, owner, name):
    """Collects the argument of each call of that method that meets the outage."""
    method, refused = getattr(owner, name), []

    async def watched(argument):
        try:
            return await method(argument)
        except Unavailable:
            refused.append(argument)
            raise

    monkeypatch.setattr(owner, name, watched)
    return refused


@pytest.fixture
def own_postgres():
    with Postgres() as server:
        yield server


async def test_a_restart_of_postgresql_ends_no_stream_call_or_job(
    tmp_path, own_postgres, llm, monkeypatch
):
    monkeypatch.setattr(events, "RECHECK_TOKEN_SECS", 0.05)
    monkeypatch.setattr(credential, "RECHECK_SECS", 0.05)
    monkeypatch.setattr(queries, "HOLD_SECS", 3)  # the turn can't let go of the answer itself
    async with (
        serving(tmp_path, own_postgres.new_database()) as (app, url),
        await client_of(app, url) as owner,
        await client_of(app, url, "bob") as bob,
        owner.following() as feed,
        bob.calling() as call,
    ):
        await call.next("ready")
        await owner.say("add rice")
        gate = await slow_agent(owner, llm)
        checks = refusals_of(monkeypatch, app.accounts, "_let_in")
        writes = refusals_of(monkeypatch, app.database, "write")

        async with owner.streaming(ASK) as turn:
            await turn.next("delta")
            await asyncio.to_thread(own_postgres.stop)
            try:
                assert "goes on as a job" in (await turn.next("done"))["reply"]
                await until(lambda: {claims.user_id for claims in checks} == {"owner", "bob"})
                gate.set()
                await until(lambda: runner._record in [getattr(w, "func", w) for w in writes])
                refused = await owner.say("add milk", request_id="milk")
                assert (refused.status_code, refused.json()["detail"]) == (503, AWAY)
                async with bob.calling() as late:
                    assert (await late.next("error"))["message"] == AWAY
                    await late.socket.wait_closed()
                    assert late.socket.close_code == CloseCode.BUSY
            finally:
                await asyncio.to_thread(own_postgres.start)

        assert (await feed.next("news"))["reply"] == WHOLE
        assert (await owner.say("add milk", request_id="milk")).is_success
        assert [task["title"] for task in (await feed.next("changed"))["tasks"]] == ["milk"]
        await call.type("add jam")
        assert (await call.next("reply"))["wrote"]
        assert (await owner.titles(), await bob.titles()) == (["milk", "rice"], ["jam"])
        assert (await news(app), len(llm.asked)) == ([WHOLE], 1)


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(database, "LOCK_WAIT_SECS", 0.2)


async def test_writes_queued_at_a_locked_sqlite_share_one_wait(impatient, app, person, caplog):
    with closing(sqlite3.connect(app.settings.data_dir / "tasktalk.db")) as other_program:
        other_program.execute("BEGIN IMMEDIATE")
        queued = (person.has(f"job {number}") for number in range(8))
        refused = await asyncio.gather(*queued, return_exceptions=True)
        assert [str(refusal) for refusal in refused] == [AWAY] * 8
        assert caplog.text.count("database is locked") == 1
        with pytest.raises(Unavailable, match="try again"):
            await person.say("add milk", request_id="milk")
        assert await person.open_titles() == []
    await person.say("add milk", request_id="milk")
    assert await person.open_titles() == ["milk"]


def lose_next_answer_to_commit(monkeypatch, engine, error):
    """The database commits the next write, but the driver raises."""
    commit, writes = engine.dialect.do_commit, []

    @event.listens_for(engine, "commit")
    def note(connection):
        if connection.get_execution_options().get("writing"):
            writes.append(connection)

    def commit_unheard(connection):
        commit(connection)
        if writes:
            monkeypatch.setattr(engine.dialect, "do_commit", commit)
            raise getattr(engine.dialect.loaded_dbapi, error)("the connection is lost")

    monkeypatch.setattr(engine.dialect, "do_commit", commit_unheard)


@pytest.mark.parametrize("error", ["OperationalError", "InterfaceError"])
async def test_a_commit_in_doubt_is_told_as_such_and_not_run_again(any_app, error, monkeypatch):
    api = await client_for(any_app)
    turn = {"message": "add milk", "request_id": "milk"}
    lose_next_answer_to_commit(monkeypatch, any_app.database.engine, error)
    doubtful = await api.post("chat", json=turn)
    assert (doubtful.status_code, doubtful.json()["detail"]) == (503, UNCONFIRMED)

    assert (await api.post("chat", json=turn)).json()["wrote"]
    assert [task["title"] for task in (await api.get("tasks")).json()["tasks"]] == ["milk"]
