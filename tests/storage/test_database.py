import asyncio
import threading

import pytest
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext
from sqlalchemy import text
from sqlmodel import SQLModel, select

from tasktalk.errors import Invalid, Unavailable
from tasktalk.settings import Settings
from tasktalk.storage.database import Database
from tasktalk.storage.migrate import migrate
from tasktalk.storage.tables import UserRow


@pytest.fixture
async def database(tmp_path, database_url):
    database = Database(Settings(data_dir=tmp_path, database_url=database_url))
    migrate(database)
    yield database
    await database.close()


async def users(database):
    return await database.read(lambda session: list(session.exec(select(UserRow.id))))


async def test_migrations_match_the_tables_and_can_run_again(database):
    await database.write(lambda session: session.add(UserRow(id="ann")))
    migrate(database)
    with database.engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), SQLModel.metadata) == []
    assert await users(database) == ["ann"]


async def test_a_database_from_a_newer_release_is_refused(database):
    newer = text("UPDATE alembic_version SET version_num = '9999'")
    await database.write(lambda session: session.exec(newer))
    with pytest.raises(Unavailable, match="newer TaskTalk"):
        migrate(database)


async def test_a_write_that_raises_leaves_nothing(database):
    def half(session):
        session.add(UserRow(id="ann"))
        session.flush()
        raise RuntimeError

    with pytest.raises(RuntimeError):
        await database.write(half)
    assert await users(database) == []


async def test_a_write_outlives_its_cancelled_caller_and_blocks_no_reader(database):
    begun, go_on = threading.Event(), threading.Event()

    def slow(session):
        session.add(UserRow(id="ann"))
        session.flush()
        begun.set()
        go_on.wait(60)

    caller = asyncio.create_task(database.write(slow))
    await asyncio.to_thread(begun.wait, 60)
    assert await users(database) == []
    caller.cancel()
    go_on.set()
    await database.close()
    assert await users(database) == ["ann"]


async def test_sqlite_is_the_default_in_wal_mode_in_a_private_folder(tmp_path):
    database = Database(Settings(data_dir=tmp_path / "new"))
    mode = await database.read(lambda session: session.exec(text("PRAGMA journal_mode")).scalar())
    await database.close()
    assert mode == "wal"
    assert (tmp_path / "new").stat().st_mode & 0o777 == 0o700


def test_a_file_that_is_no_database_is_named_as_such_and_kept(tmp_path):
    (file := tmp_path / "tasktalk.db").write_text("my diary " * 100)
    with pytest.raises(Unavailable, match="not a database"):
        migrate(Database(Settings(data_dir=tmp_path)))
    assert file.read_text() == "my diary " * 100


@pytest.mark.parametrize("url", ["hunter2", "mysql://ann:hunter2@/db", "sqlite://"])
def test_an_unusable_url_is_refused_without_being_shown(tmp_path, url):
    with pytest.raises(Invalid, match="TASKTALK_DATABASE_URL") as refusal:
        Database(Settings(data_dir=tmp_path, database_url=url))
    assert "hunter2" not in str(refusal.value)
