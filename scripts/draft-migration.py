"""Drafts a migration from the difference between the tables and the migrations so far.

Usage: .venv/bin/python scripts/draft-migration.py REVISION "What it does"
"""

import sys
import tempfile
from pathlib import Path

from alembic import command

from tasktalk.settings import Settings
from tasktalk.storage.database import Database
from tasktalk.storage.migrate import alembic_config, migrate


def main(revision: str, message: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        database = Database(Settings(data_dir=Path(folder), database_url=None))
        migrate(database)
        with database.engine.begin() as connection:
            command.revision(alembic_config(connection), message, True, rev_id=revision)


if __name__ == "__main__":
    main(*sys.argv[1:])
