"""Checks the data folder, the secret in it, and the database."""

import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from tasktalk.doctor.findings import Finding
from tasktalk.errors import Refusal
from tasktalk.settings import MIN_SECRET_BYTES, Settings
from tasktalk.storage import migrate
from tasktalk.storage.database import Database

MB = 1_000_000
FULL_BYTES = 20 * MB
LOW_BYTES = 500 * MB
OTHERS_MAY_USE = 0o077

_FIRST_START = "The first start makes it."


def check(settings: Settings) -> Iterator[Finding]:
    yield (folder := _folder(settings.data_dir))
    is_there = os.path.isdir(settings.data_dir)  # noqa: PTH112 - Path's raises if it is locked
    if is_there and settings.jwt_secret is None:
        yield from _secret(settings.data_dir / "jwt-secret")
    if settings.database_url or is_there:
        yield _database(settings)
    elif folder.verdict != "problem":
        yield Finding("ok", "Database", f"There is none yet. {_FIRST_START}")


def nearest_existing(path: Path) -> Path:
    path = path.absolute()
    return next(one for one in (path, *path.parents) if os.access(one, os.F_OK))


def _folder(folder: Path) -> Finding:
    subject, nearest = "Data folder", nearest_existing(folder)
    if not (nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)):
        cure = "Give this user the right to write there, or change TASKTALK_DATA_DIR."
        return Finding("problem", subject, f"{nearest} is no folder that can be written to.", cure)
    free = shutil.disk_usage(nearest).free
    fact = f"{folder} has {free // MB:,} MB free."
    if free < LOW_BYTES:
        cure = "Free some space: nothing can be saved on a full disk."
        return Finding("problem" if free < FULL_BYTES else "warning", subject, fact, cure)
    return Finding("ok", subject, fact if folder.is_dir() else f"{fact} {_FIRST_START}")


def _secret(file: Path) -> Iterator[Finding]:
    try:
        size, mode = len(file.read_bytes().strip()), file.stat().st_mode
    except FileNotFoundError:
        return
    except OSError:
        yield Finding("problem", "Secret", f"{file} can't be read.", "Let this user read it.")
        return
    if size < MIN_SECRET_BYTES:
        cure = "Restore it from a backup, or delete it and have everyone sign in again."
        yield Finding("problem", "Secret", f"{file} is under {MIN_SECRET_BYTES} bytes.", cure)
    elif os.name == "posix" and mode & OTHERS_MAY_USE:
        yield Finding("warning", "Secret", f"{file} is open to other users.", f"chmod 600 {file}")


def _database(settings: Settings) -> Finding:
    subject = "Database"
    try:
        database = Database(settings)
    except Refusal as refusal:
        return Finding("problem", subject, str(refusal), "Correct it, or unset it to use SQLite.")
    file = Path(database.engine.url.database or "")
    name = f"SQLite at {file}" if database.is_sqlite else "PostgreSQL"
    if database.is_sqlite:
        is_placed = os.access(file.parent, os.W_OK)
        if not is_placed or (file.exists() and not os.access(file, os.R_OK | os.W_OK)):
            cure = "Make its folder, and give this user the right to write to both."
            return Finding("problem", subject, f"{name} can't be written to.", cure)
    try:
        stored = migrate.stored_revision(database)
    except DBAPIError as error:
        cure = (
            "Move the file aside and run `tasktalk restore` with your latest backup."
            if database.is_sqlite
            else "Start the server, or correct TASKTALK_DATABASE_URL."
        )
        return Finding("problem", subject, f"{name} can't be opened: {migrate.cause(error)}", cure)
    finally:
        database.engine.dispose()
    return _version(name, stored)


def _version(name: str, stored: str | None) -> Finding:
    latest, *earlier = migrate.known_revisions()
    if stored is None:
        return Finding("ok", "Database", f"{name} is empty. The first start sets it up.")
    fact = f"{name} is in format {stored}"
    if stored == latest:
        return Finding("ok", "Database", f"{fact}, this release's.")
    if stored in earlier:
        cure = "Run `tasktalk backup`; the next start then upgrades it."
        return Finding("warning", "Database", f"{fact}, and this release uses {latest}.", cure)
    cure = "Upgrade TaskTalk, or restore a backup that this release made."
    return Finding("problem", "Database", f"{fact}, from a newer TaskTalk.", cure)
