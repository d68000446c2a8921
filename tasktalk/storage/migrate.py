"""Brings a database up to this release's schema."""

import os
from contextlib import suppress
from functools import cache
from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import URL, Connection, NullPool, create_engine, func, select
from sqlalchemy.exc import DatabaseError, DBAPIError

from tasktalk.errors import Unavailable
from tasktalk.storage.database import Database
from tasktalk.storage.postgresql import lift_time_limits

MIGRATION_LOCK = 0x7A5C7A1C
FOLDER = Path(__file__).with_name("migrations")


def migrate(database: Database) -> None:
    """Safe when several workers start at once: they take turns, each in one transaction."""
    if database.is_sqlite:  # merely opening it to write may change its bytes
        file = Path(database.engine.url.database or "")
        if file.exists() and not os.access(file, os.W_OK):
            raise Unavailable(f"The database {file} is read-only. Let this user write to it.")
        with suppress(DatabaseError):  # which is met again below, unless it was another's start
            _refuse_if_newer(stored_revision(database))
    try:
        with database.writing_engine.begin() as connection:
            if not database.is_sqlite:
                lift_time_limits(connection)
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            revision = MigrationContext.configure(connection).get_current_revision()
            _refuse_if_newer(revision)
            if revision != known_revisions()[0]:
                command.upgrade(alembic_config(connection), "head")
    except DatabaseError as error:
        named_by = "TASKTALK_DATABASE_URL" + (" or TASKTALK_DATA_DIR" if database.is_sqlite else "")
        raise Unavailable(
            f"The database can't be opened: {cause(error)} (see {named_by})"
        ) from None


def cause(error: DBAPIError) -> str:
    return str(error.orig).partition("\n")[0]


@cache
def known_revisions() -> list[str]:
    """The latest first."""
    return [step.revision for step in ScriptDirectory(str(FOLDER)).walk_revisions()]


def stored_revision(database: Database) -> str | None:
    """Only reads. None if the database is empty, or is a file yet to be made."""
    engine = database.engine
    if database.is_sqlite:
        file = Path(engine.url.database or "").absolute()
        if not os.access(file, os.F_OK):
            return None
        # With no log beside it, nobody has it open, and "immutable" avoids making one.
        how = {"mode": "ro"} if Path(f"{file.resolve()}-wal").exists() else {"immutable": "1"}
        url = URL.create("sqlite", database=file.as_uri(), query={"uri": "true", **how})
        engine = create_engine(url, poolclass=NullPool)
    with engine.connect() as connection:
        return MigrationContext.configure(connection).get_current_revision()


def _refuse_if_newer(revision: str | None) -> None:
    if revision not in {None, *known_revisions()}:
        raise Unavailable("The database is from a newer TaskTalk. Upgrade to open it.")


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(FOLDER).replace("%", "%%"))
    return config
