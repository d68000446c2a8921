"""Runs synchronous work in transactions, on worker threads."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError, OperationalError
from sqlalchemy.exc import TimeoutError as PoolTimeoutError
from sqlmodel import Session

from tasktalk.errors import Invalid, Unavailable
from tasktalk.settings import Settings
from tasktalk.storage.bell import Bell

T = TypeVar("T")
log = logging.getLogger(__name__)

LOCK_WAIT_SECS = 10
DEADLOCK = "40P01"
ATTEMPTS = 3


class Database:
    def __init__(self, settings: Settings) -> None:
        url = _url_of(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = _sqlite_engine(url) if self.is_sqlite else _postgresql_engine(url)
        self.writing_engine = self.engine.execution_options(writing=True)
        # Threads that waited for SQLite's one writer would starve the thread that holds it.
        self._writer: AbstractAsyncContextManager[Any] = (
            asyncio.Lock() if self.is_sqlite else nullcontext()
        )
        self._writes: set[asyncio.Task[Any]] = set()
        self.bell = Bell()

    async def read(self, work: Callable[[Session], T]) -> T:
        return await asyncio.to_thread(_transact, self.engine, work)

    async def write(self, work: Callable[[Session], T]) -> T:
        """Commits all of `work` or none of it. Cancelling the caller does not stop it."""
        task = asyncio.create_task(self._write(work))
        self._writes.add(task)
        task.add_done_callback(self._writes.discard)
        return await asyncio.shield(task)

    async def close(self) -> None:
        await asyncio.gather(*self._writes, return_exceptions=True)
        self.engine.dispose()

    async def _write(self, work: Callable[[Session], T]) -> T:
        def whole(session: Session) -> tuple[T, set[str]]:
            answer = work(session)
            for step in session.info.get("last_steps", ()):
                step()
            return answer, session.info.get("topics", set())

        async with self._writer:
            answer, topics = await asyncio.to_thread(_transact, self.writing_engine, whole)
        for topic in topics:
            self.bell.ring(topic)
        return answer


def before_commit(session: Session, step: Callable[[], None]) -> None:
    """Runs `step` once the write's own work is over. A step may add further steps."""
    session.info.setdefault("last_steps", []).append(step)


def ring_on_commit(session: Session, topic: str) -> None:
    session.info.setdefault("topics", set()).add(topic)


def _transact(engine: Engine, work: Callable[[Session], T], attempts: int = ATTEMPTS) -> T:
    try:
        with Session(engine, expire_on_commit=False) as session, session.begin():
            return work(session)
    except (OperationalError, PoolTimeoutError) as error:
        cause = getattr(error, "orig", error)
        if getattr(cause, "sqlstate", None) == DEADLOCK and attempts > 1:
            return _transact(engine, work, attempts - 1)
        log.error("The database is unavailable: %s", cause)
        raise Unavailable("I can't reach your saved tasks just now. Please try again.") from error


def _url_of(settings: Settings) -> URL:
    if settings.database_url is None:
        return URL.create("sqlite", database=str(settings.make_data_dir() / "tasktalk.db"))
    try:
        url = make_url(settings.database_url.get_secret_value())
    except (ArgumentError, ValueError):
        raise Invalid("TASKTALK_DATABASE_URL: not a URL") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise Invalid("TASKTALK_DATABASE_URL: must be postgresql://… or sqlite:///FILE")


def _postgresql_engine(url: URL) -> Engine:
    return create_engine(
        url,
        hide_parameters=True,
        pool_pre_ping=True,  # hosts drop idle connections
        # Prepared statements do not survive a pooler in transaction mode.
        connect_args={"prepare_threshold": None, "connect_timeout": LOCK_WAIT_SECS},
    )


def _sqlite_engine(url: URL) -> Engine:
    engine = create_engine(url, hide_parameters=True, connect_args={"timeout": LOCK_WAIT_SECS})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # or the driver would begin transactions late
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        writing = connection.get_execution_options().get("writing")
        connection.exec_driver_sql("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine
