"""Deletes rows that are past their retention time. Any number of workers may sweep at once."""

import asyncio
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Delete, Update, and_, delete, select, true, tuple_, update
from sqlalchemy.orm import class_mapper
from sqlmodel import Session, SQLModel, col

from tasktalk import clock
from tasktalk.services.tasks import history
from tasktalk.services.tasks.undo import UNDO_WINDOW_SECS
from tasktalk.storage import tables
from tasktalk.storage.database import Database

HOUR_SECS = 3600
DAY_SECS = 24 * HOUR_SECS
KEEP_SECS = UNDO_WINDOW_SECS + HOUR_SECS
"""The extra hour is for an undo begun at the last moment, and for clocks that differ."""
BATCH_ROWS = 500
PAUSE_SECS = 0.05
"""Between batches, so that other processes get their turn at SQLite's one lock."""


@dataclass(frozen=True)
class _Stale:
    table: type[SQLModel]
    condition: ColumnElement[bool]
    blank: dict[str, Any] | None = None
    """Values to leave in a row that must stay. They end the condition."""

    def clear_batch(self, session: Session) -> int:
        """Passes over rows that others hold, so it never waits for a turn or another sweep."""
        key = class_mapper(self.table).primary_key
        batch = select(*key).where(self.condition).limit(BATCH_ROWS)
        connection = session.connection()
        if found := connection.execute(batch.with_for_update(skip_locked=True)).all():
            clear: Update | Delete = (
                update(self.table).values(self.blank) if self.blank else delete(self.table)
            )
            connection.execute(clear.where(tuple_(*key).in_(found)))
        return len(found)


async def sweep(database: Database, history_days: int) -> None:
    """With `history_days` 0, what was said is kept for ever."""
    now = clock.now()
    said = _said(now - history_days * DAY_SECS) if history_days else ()
    for stale in (*_expired(now), *_past_undo(now - KEEP_SECS), *said):
        while await database.write(stale.clear_batch) == BATCH_ROWS:  # noqa: ASYNC110
            await asyncio.sleep(PAUSE_SECS)


def _expired(now: float) -> Iterator[_Stale]:
    for code in (tables.SignInCodeRow, tables.LinkCodeRow, tables.InvitationRow):
        yield _Stale(code, col(code.expires_at) < now)
    yield _Stale(tables.HistoryRow, col(tables.HistoryRow.at) < now - history.KEPT_SECS)
    yield _Stale(tables.SeatRow, col(tables.SeatRow.expires_at) < now - DAY_SECS)
    yield _Stale(tables.UsageRow, col(tables.UsageRow.at) < now - HOUR_SECS)
    yield _Stale(tables.WrongCodeRow, col(tables.WrongCodeRow.at) < now - DAY_SECS)


def _past_undo(before: float) -> Iterator[_Stale]:
    for record in (tables.ChangeRow, tables.ReceiptRow, tables.EventRow):
        yield _Stale(record, col(record.created_at) < before)
    yield _Stale(tables.JobRow, col(tables.JobRow.ended_at) < before)

    task, home = tables.TaskRow, tables.ListRow
    yield _Stale(task, and_(col(task.deleted) == true(), col(task.updated_at) < before))
    is_gone = and_(col(home.deleted) == true(), col(home.updated_at) < before)
    # A list's tasks go first, in batches, or removing it would take them all along at once.
    yield _Stale(task, col(task.list_id).in_(select(col(home.id)).where(is_gone)))
    yield _Stale(home, is_gone)


def _said(before: float) -> Iterator[_Stale]:
    yield _Stale(tables.ExchangeRow, col(tables.ExchangeRow.created_at) < before)
    talk = tables.ConversationRow
    when, is_standing = col(talk.updated_at), col(talk.is_standing)
    yield _Stale(talk, and_(when < before, ~is_standing))
    # A channel may hold on to a standing conversation's id, so only its words go.
    blank = {"state": {}, "previous_state": {}, "updated_at": 0}
    yield _Stale(talk, and_(when > 0, when < before, is_standing), blank)
