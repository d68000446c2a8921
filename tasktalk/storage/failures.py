"""What a database's error means for the transaction, and what the person is told."""

import sqlite3

from sqlalchemy.exc import OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError

from tasktalk.errors import Unavailable

AWAY, FULL, UNCONFIRMED = "error.away", "error.disk_full", "error.unconfirmed"

DEADLOCK = "40P01"
_READ_ONLY = "25006"  # a PostgreSQL server that has become a standby
_NO_ROOM = ("SQLITE_FULL", "SQLITE_IOERR_WRITE", "53100")


class Locked(Unavailable):
    """Another program has held SQLite's write lock for too long."""


def code_of(error: Exception) -> str:
    """SQLite's name for the error, or PostgreSQL's SQLSTATE."""
    cause = getattr(error, "orig", error)
    return getattr(cause, "sqlite_errorname", None) or getattr(cause, "sqlstate", None) or ""


def refusal_for(error: Exception, *, in_commit: bool) -> Unavailable | None:
    """None if the fault is the work's own, and so the transaction was surely rolled back."""
    code = code_of(error)
    if code in _NO_ROOM:
        return Unavailable(FULL)
    if code.startswith("SQLITE_READONLY"):
        return Unavailable("error.read_only")
    if code.startswith("SQLITE_BUSY"):
        return Locked(AWAY)
    if in_commit:
        return Unavailable(UNCONFIRMED)
    is_outage = (
        isinstance(error, OperationalError | sqlite3.OperationalError | PoolTimeoutError)
        or code == _READ_ONLY
    )
    is_cut_off = getattr(error, "connection_invalidated", False)
    return Unavailable(AWAY) if is_outage or is_cut_off else None
