"""Brings a database up to this release's schema."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, func, select
from sqlalchemy.exc import DatabaseError

from tasktalk.errors import Unavailable
from tasktalk.storage.database import Database

MIGRATION_LOCK = 0x7A5C7A1C


def migrate(database: Database) -> None:
    """Safe when several workers start at once: they take turns, each in one transaction."""
    try:
        with database.writing_engine.begin() as connection:
            if not database.is_sqlite:
                connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
            config = alembic_config(connection)
            known = {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}
            if MigrationContext.configure(connection).get_current_revision() not in {None, *known}:
                raise Unavailable("The database is from a newer TaskTalk. Upgrade to open it.")
            command.upgrade(config, "head")
    except DatabaseError as error:
        cause = str(error.orig).partition("\n")[0]
        raise Unavailable(f"The database can't be opened: {cause}") from None


def alembic_config(connection: Connection) -> Config:
    config = Config(attributes={"connection": connection})
    folder = str(Path(__file__).with_name("migrations"))
    config.set_main_option("script_location", folder.replace("%", "%%"))
    return config
