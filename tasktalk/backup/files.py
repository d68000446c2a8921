"""A backup's file: a SQLite database with the same tables as the server's."""

import os
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from alembic import command
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from pydantic import ValidationError
from sqlalchemy import URL, Connection, NullPool, create_engine, inspect, select
from sqlalchemy.exc import DBAPIError

from tasktalk.backup import checksum, copying
from tasktalk.backup.label import Label
from tasktalk.errors import Conflict, Invalid, Unavailable
from tasktalk.storage.migrate import alembic_config

IN_EVERY_RELEASE = {"alembic_version", "users", "lists", "tasks", "exchanges"}


def write(source: Connection, path: Path, label: Label, *, replace: bool = False) -> None:
    """Whole or not at all, and readable only by this user."""
    try:
        with tempfile.TemporaryDirectory(prefix=".tasktalk-backup-", dir=path.parent) as folder:
            draft = Path(folder, "draft")
            draft.touch(mode=0o600)
            with _connect(draft) as file:
                command.upgrade(alembic_config(file), "head")
                copying.replace_all(source, file)
                label.write(file)
            checksum.stamp(draft)
            _put_in_place(draft, path, replace=replace)
    except (OSError, DBAPIError) as error:
        raise Unavailable(f"Can't back up to {path}: {cause_of(error)}.") from None


@contextmanager
def read(path: Path, scratch: Path) -> Iterator[Connection]:
    """Gives a checked copy, brought up to this release's schema. The file itself is only read."""
    with ExitStack() as stack:
        try:
            if checksum.is_wrong(path):
                raise Invalid(f"{path} is damaged: its checksum is wrong.")
            folder = tempfile.TemporaryDirectory(prefix=".tasktalk-restore-", dir=scratch)
            copy = Path(stack.enter_context(folder), "copy")
            _copy(path, copy)
            file = stack.enter_context(_connect(copy))
            _upgrade(file, path)
            _check(file, path)
        except OSError as error:
            raise Invalid(f"Can't read {path}: {cause_of(error)}.") from None
        except ValidationError:
            raise Invalid(f"{path} is damaged: its label can't be read.") from None
        except (sqlite3.Error, DBAPIError) as error:
            raise Invalid(f"{path} can't be used as a backup: {cause_of(error)}.") from None
        yield file


def cause_of(error: Exception) -> str:
    """The first line only: the rest may quote someone's words."""
    cause = getattr(error, "strerror", None) or getattr(error, "orig", error)
    return str(cause).partition("\n")[0]


@contextmanager
def _connect(path: Path) -> Iterator[Connection]:
    url = URL.create("sqlite", database=str(path))
    with create_engine(url, poolclass=NullPool, hide_parameters=True).begin() as connection:
        connection.exec_driver_sql("PRAGMA synchronous=OFF")  # it is a draft or a scratch copy
        yield connection


def _put_in_place(draft: Path, path: Path, *, replace: bool) -> None:
    if not replace:
        try:
            os.link(draft, path)  # unlike renaming, it never overwrites
        except OSError:  # or else the disk has no links
            if os.path.lexists(path):
                raise Conflict(f"{path} exists already. Add --force to replace it.") from None
    draft.replace(path)
    with suppress(OSError):  # not every system can sync a folder
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _copy(path: Path, copy: Path) -> None:
    """Through SQLite, so that a server's own file comes with its write-ahead log."""
    with (
        closing(sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)) as original,
        closing(sqlite3.connect(copy)) as target,
    ):
        original.backup(target)


def _upgrade(file: Connection, path: Path) -> None:
    if not IN_EVERY_RELEASE.issubset(inspect(file).get_table_names()):
        raise Invalid(f"{path} is not a TaskTalk backup.")
    config = alembic_config(file)
    known = {step.revision for step in ScriptDirectory.from_config(config).walk_revisions()}
    if MigrationContext.configure(file).get_current_revision() not in known:
        raise Invalid(f"{path} is from a newer TaskTalk. Upgrade to restore it.")
    command.upgrade(config, "head")


def _check(file: Connection, path: Path) -> None:
    is_sound = file.exec_driver_sql("PRAGMA integrity_check(1)").scalar() == "ok"
    if not is_sound or file.exec_driver_sql("PRAGMA foreign_key_check").first():
        raise Invalid(f"{path} is damaged: its tables don't agree with each other.")
    for table in copying.TABLES:  # raises if it lacks a column
        file.execute(select(table).limit(1)).all()
    Label.read(file)
