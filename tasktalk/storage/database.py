"""Runs synchronous work in transactions, on worker threads."""

import asyncio
import logging
import time
from collections.abc import Callable, Mapping
from contextlib import AbstractAsyncContextManager, nullcontext
from typing import Any, NoReturn, TypeVar

from sqlalchemy import URL, Connection, Engine, Executable, Row, create_engine, event, make_url
from sqlalchemy.exc import ArgumentError
from sqlmodel import Session

from tasktalk.errors import Invalid
from tasktalk.settings import Settings
from tasktalk.storage.failures import AWAY, DEADLOCK, Locked, code_of, refusal_for
from tasktalk.storage.notifier import Notifier
from tasktalk.storage.postgresql import postgresql_engine

T = TypeVar("T")
log = logging.getLogger(__name__)

LOCK_WAIT_SECS = 10
ATTEMPTS = 3


class StartOver(BaseException):
    """Rolls the work back, and runs it again with `info` in its session's `info`.

    Not an Exception, so that a plug-in's `except Exception` can't swallow it.
    """

    def __init__(self, **info: object) -> None:
        self.info = info


class Database:
    def __init__(self, settings: Settings) -> None:
        url = _url_of(settings)
        self.is_sqlite = url.get_backend_name() == "sqlite"
        self.engine = (
            _sqlite_engine(url) if self.is_sqlite else postgresql_engine(url, LOCK_WAIT_SECS)
        )
        self.writing_engine = self.engine.execution_options(writing=True)
        # Threads that waited for SQLite's one writer would starve the thread that holds it.
        self._writer: AbstractAsyncContextManager[Any] = (
            asyncio.Lock() if self.is_sqlite else nullcontext()
        )
        self._writes: set[asyncio.Task[Any]] = set()
        self._found_locked_at = 0.0
        self.notifier = Notifier()

    async def read(self, work: Callable[[Session], T]) -> T:
        return await asyncio.to_thread(_transact, self.engine, work)

    async def read_row(self, query: Executable, values: Mapping[str, object]) -> Row[Any] | None:
        """For a query that every request runs, as a session would cost more than the query."""

        def first() -> Row[Any] | None:
            try:
                with self.engine.connect() as connection:
                    return connection.execute(query, values).first()
            except Exception as error:
                _refuse(error, in_commit=False)

        return await asyncio.to_thread(first)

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

        queued_at = time.monotonic()
        async with self._writer:
            if queued_at < self._found_locked_at:  # or each in the queue would wait in its turn
                raise Locked(AWAY)
            try:
                answer, topics = await asyncio.to_thread(_transact, self.writing_engine, whole)
            except Locked:
                self._found_locked_at = time.monotonic()
                raise
        for topic in topics:
            self.notifier.notify(topic)
        return answer


def before_commit(session: Session, step: Callable[[], None]) -> None:
    """Runs `step` once the write's own work is over. A step may add further steps."""
    session.info.setdefault("last_steps", []).append(step)


def notify_on_commit(session: Session, topic: str) -> None:
    session.info.setdefault("topics", set()).add(topic)


def _transact(
    engine: Engine,
    work: Callable[[Session], T],
    attempts: int = ATTEMPTS,
    info: dict[str, object] | None = None,
) -> T:
    in_commit = False
    try:
        with Session(engine, expire_on_commit=False, info=info) as session, session.begin():
            answer = work(session)
            session.flush()
            in_commit = bool(engine.get_execution_options().get("writing"))
        return answer
    except StartOver as request:
        return _transact(engine, work, attempts, request.info)
    except Exception as error:
        if code_of(error) == DEADLOCK and attempts > 1:
            return _transact(engine, work, attempts - 1, info)
        _refuse(error, in_commit=in_commit)


def _refuse(error: Exception, *, in_commit: bool) -> NoReturn:
    if (refusal := refusal_for(error, in_commit=in_commit)) is None:
        raise error
    # PostgreSQL's further lines may quote a row.
    cause = str(getattr(error, "orig", error)).partition("\n")[0]
    log.error("The database is unavailable: %s", cause)
    raise refusal from error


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


def _sqlite_engine(url: URL) -> Engine:
    # The connection that wrote last is the only one whose cache of pages is still good.
    engine = create_engine(
        url, hide_parameters=True, pool_use_lifo=True, connect_args={"timeout": LOCK_WAIT_SECS}
    )

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # or the driver would begin transactions late
        for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        writing = connection.get_execution_options().get("writing")
        connection.connection.cursor().execute("BEGIN IMMEDIATE" if writing else "BEGIN")

    return engine
