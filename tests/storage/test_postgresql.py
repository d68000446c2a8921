import asyncio

import psycopg
import pytest
from sqlalchemy import text

from tasktalk.app import App
from tasktalk.errors import Unavailable
from tasktalk.settings import Settings
from tasktalk.storage import postgresql
from tasktalk.storage.database import Database
from tests.support.person import Person
from tests.support.waiting import until

OTHERS = "FROM pg_stat_activity WHERE datname = current_database() AND pid != pg_backend_pid()"


@pytest.fixture
def database_url(postgres):
    return postgres.new_database()


@pytest.fixture
def admin(database_url):
    with psycopg.connect(database_url, autocommit=True) as connection:
        yield connection


async def test_dropped_idle_connections_go_unnoticed(any_person, admin):
    await any_person.has("rice")
    await asyncio.gather(*(any_person.tasks() for _ in range(8)))
    assert admin.execute(f"SELECT pg_terminate_backend(pid, 60000) {OTHERS}").fetchall()
    await asyncio.gather(*(any_person.has(title) for title in ("salt", "tea")))
    assert sorted(await any_person.open_titles()) == ["rice", "salt", "tea"]


async def test_nothing_is_left_on_a_connection_for_a_pooler_to_lose(any_person):
    for number in range(8):  # the driver would prepare a statement on its fifth use
        await any_person.has(f"job {number}")
    left = """SELECT name FROM pg_prepared_statements
        UNION SELECT name FROM pg_settings WHERE source = 'session'
        UNION SELECT locktype FROM pg_locks WHERE locktype = 'advisory' AND pid = pg_backend_pid()
        UNION SELECT pg_listening_channels()"""
    connection = any_person.app.database.engine.raw_connection()
    assert connection.execute(left).fetchall() == []
    connection.close()


async def test_threads_outnumbering_the_pool_take_turns(tmp_path, database_url, monkeypatch, admin):
    monkeypatch.setattr(postgresql, "POOL_SIZE", 1)
    async with App(Settings(data_dir=tmp_path, database_url=database_url)) as app:
        person = await Person.join(app)
        await asyncio.gather(*(person.has(f"job {number}") for number in range(12)))
        assert len(await person.tasks()) == 12
        ours = f"SELECT count(*) {OTHERS} AND backend_type = 'client backend'"
        assert admin.execute(ours).fetchone() == (1,)


async def test_a_lock_is_not_waited_for_without_end(tmp_path, database_url, monkeypatch, admin):
    monkeypatch.setattr("tasktalk.storage.database.LOCK_WAIT_SECS", 0.2)
    async with App(Settings(data_dir=tmp_path, database_url=database_url)) as app:
        person = await Person.join(app)
        with admin.transaction():
            admin.execute("SELECT 1 FROM users FOR UPDATE")
            with pytest.raises(Unavailable):
                await person.has("rice")
        await person.has("salt")
        assert await person.open_titles() == ["salt"]


async def test_a_stalled_transaction_is_ended(tmp_path, database_url, monkeypatch, admin):
    monkeypatch.setattr(postgresql, "STALL_SECS", 0.2)
    database = Database(Settings(data_dir=tmp_path, database_url=database_url))
    loop = asyncio.get_running_loop()

    def frozen(session):
        pid = session.scalar(text("SELECT pg_backend_pid()"))
        ended = until(lambda: not admin.execute(f"SELECT 1 {OTHERS} AND pid = {pid}").fetchone())
        asyncio.run_coroutine_threadsafe(ended, loop).result()
        session.exec(text("SELECT 1"))

    for work in (frozen, lambda session: session.exec(text("SELECT pg_sleep(60)"))):
        with pytest.raises(Unavailable):
            await database.write(work)
    await database.close()


async def test_keep_alives_are_on_and_the_url_has_the_last_word(tmp_path, database_url):
    database = Database(
        Settings(data_dir=tmp_path, database_url=f"{database_url}&keepalives_idle=7")
    )
    with database.engine.connect() as connection:
        given = connection.connection.driver_connection.info.get_parameters()
    await database.close()
    assert (given["keepalives_idle"], given["tcp_user_timeout"]) == ("7", "30000")


async def test_a_hosts_options_for_other_clients_are_passed_over(database_url, tmp_path):
    url = f"{database_url}&pgbouncer=true&connection_limit=1"
    async with App(Settings(data_dir=tmp_path, database_url=url)) as app:
        person = await Person.join(app)
        await person.has("rice")
        assert await person.open_titles() == ["rice"]
