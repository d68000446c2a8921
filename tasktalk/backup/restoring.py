"""Replaces all the data with a backup's, in one transaction, while the server runs."""

from dataclasses import dataclass
from pathlib import Path

from sqlalchemy import Connection, func, update
from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, select

from tasktalk import clock
from tasktalk.backup import copying, files
from tasktalk.backup.label import Label
from tasktalk.backup.saving import Contents
from tasktalk.backup.sign_ins import Readmitted, SignIns
from tasktalk.errors import Invalid
from tasktalk.settings import Settings
from tasktalk.storage.database import Database
from tasktalk.storage.postgresql import lift_time_limits
from tasktalk.storage.tables import FeedRow, UserRow

FEED_GAP = 1_000_000
"""More events than a page could have seen since the backup, even on a server that is lost."""


@dataclass(frozen=True)
class Restored:
    safety_copy: Path | None
    readmitted: Readmitted


async def restore(settings: Settings, database: Database, file: Connection) -> Restored:
    """Takes what `files.read` gives."""

    def replace(session: Session) -> Restored:
        target = session.connection()
        if not database.is_sqlite:
            _hold_off_writers(target)
        safety_copy = _keep_safety_copy(settings, target)
        sign_ins = SignIns(session)
        last_event = session.exec(select(func.max(FeedRow.latest))).one() or 0
        copying.replace_all(file, target)
        # A reader that finds a gap in its feed reads everything again.
        session.exec(update(FeedRow).values(latest=FeedRow.latest + last_event + FEED_GAP))
        return Restored(safety_copy, sign_ins.put_back(session))

    try:
        return await database.write(replace)
    except (DBAPIError, ValueError) as error:
        cause = files.cause_of(error)
        raise Invalid(f"Nothing was changed, as the backup can't be stored: {cause}.") from None


def _hold_off_writers(target: Connection) -> None:
    """Readers go on, and see the old data until the commit. Writers begin by locking a user."""
    names = sorted((table.name for table in copying.TABLES), key=UserRow.__tablename__.__ne__)
    quoted = ", ".join(f'"{name}"' for name in names)
    target.exec_driver_sql(f"LOCK TABLE {quoted} IN EXCLUSIVE MODE")
    lift_time_limits(target)


def _keep_safety_copy(settings: Settings, target: Connection) -> Path | None:
    """Taken under the lock, so that it has every write that was answered."""
    if not Contents.of(target).users:
        return None
    path = settings.make_data_dir() / f"before-restore-{clock.moment():%Y%m%dT%H%M%S.%fZ}.db"
    files.write(target, path, Label.new(settings))
    return path
