"""The database, for commands that need no more of the app."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tasktalk.settings import Settings

if TYPE_CHECKING:
    from tasktalk.storage.database import Database


@contextmanager
def opened(settings: Settings) -> Iterator[tuple["Database", asyncio.Runner]]:
    from tasktalk.storage.database import Database
    from tasktalk.storage.migrate import migrate

    database = Database(settings)
    with asyncio.Runner() as loop:
        try:
            migrate(database)
            yield database, loop
        finally:
            loop.run(database.close())
