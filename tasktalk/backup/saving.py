"""Takes a backup, while the server goes on writing."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from sqlalchemy import Connection, func, select
from sqlmodel import col

from tasktalk.backup import files
from tasktalk.backup.label import Label
from tasktalk.errors import Invalid
from tasktalk.settings import Settings
from tasktalk.storage.database import Database
from tasktalk.storage.postgresql import lift_time_limits
from tasktalk.storage.tables import TaskRow, UserRow


@dataclass(frozen=True)
class Contents:
    users: int
    tasks: int

    @classmethod
    def of(cls, connection: Connection) -> Self:
        users = connection.scalar(select(func.count()).select_from(UserRow))
        tasks = connection.scalar(select(func.count()).where(~col(TaskRow.deleted)))
        return cls(users or 0, tasks or 0)

    def __str__(self) -> str:
        counts = {"user": self.users, "task": self.tasks}
        return " and ".join(f"{n:,} {noun}{'s' * (n != 1)}" for noun, n in counts.items())


def back_up(settings: Settings, database: Database, path: Path, *, replace: bool) -> Contents:
    """One transaction reads every table, so they are all as of one moment."""
    engine = database.engine
    if not database.is_sqlite:
        engine = engine.execution_options(isolation_level="REPEATABLE READ")
    elif path.resolve() == Path(str(engine.url.database)).resolve():
        raise Invalid(f"{path} is the database itself.")
    with engine.begin() as source:
        if not database.is_sqlite:
            lift_time_limits(source)
        contents = Contents.of(source)
        if not contents.users:
            raise Invalid("The database is empty. Check TASKTALK_DATA_DIR and _DATABASE_URL.")
        files.write(source, path, Label.new(settings), replace=replace)
    return contents
