"""Stores jobs. A job commits with the write that asks for it."""

import json
import secrets
from collections.abc import Collection, Sequence
from typing import Literal, NamedTuple

from sqlalchemy import bindparam, delete
from sqlmodel import Session, col

from tasktalk import clock
from tasktalk.protocol import Json
from tasktalk.storage.bulk import chunks, insert_all
from tasktalk.storage.database import notify_on_commit
from tasktalk.storage.tables import JobRow

State = Literal["pending", "running", "completed", "failed", "expired"]

TOPIC = "jobs"

_CANCEL = (
    delete(JobRow)
    .where(col(JobRow.subject).in_(bindparam("subjects")), col(JobRow.run_at).is_not(None))
    .returning(col(JobRow.payload))
    .execution_options(synchronize_session="fetch")
)


class Timed(NamedTuple):
    user_id: str
    subject: str
    payload: Json
    at: float


def add(
    session: Session,
    user_id: str,
    kind: str,
    payload: Json,
    *,
    life_secs: float,
    at: float | None = None,
    priority: int = 0,
    subject: str | None = None,
) -> JobRow:
    """It runs at `at`, or now, and expires `life_secs` after that. Higher priorities go first."""
    run_at = clock.now() if at is None else at
    job = JobRow(
        token=secrets.token_hex(16),
        user_id=user_id,
        kind=kind,
        subject=subject,
        payload=payload,
        priority=priority,
        run_at=run_at,
        expires_at=run_at + life_secs,
    )
    session.add(job)
    notify_on_commit(session, TOPIC)
    return job


def add_many(session: Session, kind: str, jobs: Sequence[Timed], *, life_secs: float) -> None:
    """In one statement, since an import may bring tens of thousands."""
    if not jobs:
        return
    alike = {"kind": kind, "created_at": clock.now(), "state": "pending", "result": "{}"}
    alike |= {"priority": 0, "attempts": 0}
    # Tokens in order are far quicker to index than random ones.
    stem, shared = secrets.token_hex(12), tuple(alike.values())
    rows = [
        (f"{stem}{place:08x}", user_id, subject, json.dumps(payload), at, at + life_secs, *shared)
        for place, (user_id, subject, payload, at) in enumerate(jobs)
    ]
    names = ["token", "user_id", "subject", "payload", "run_at", "expires_at", *alike]
    insert_all(session, JobRow, names, rows)
    notify_on_commit(session, TOPIC)


def cancel(session: Session, subjects: Collection[str]) -> list[Json]:
    """Gives their payloads. One that is running may finish its attempt, but nothing is recorded."""
    some_at_a_time = ({"subjects": some} for some in chunks(list(subjects)))
    return [payload for some in some_at_a_time for payload in session.scalars(_CANCEL, some)]


def topic(token: str) -> str:
    """Rung, in the worker that ran it, when the job ends."""
    return f"job/{token}"
