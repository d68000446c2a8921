"""Finds a user's jobs."""

from collections.abc import Collection

from sqlalchemy import func
from sqlmodel import col, select

from tasktalk.errors import NotFound
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import JobRow


def get(scope: Scope, token: str) -> JobRow:
    job = scope.session.get(JobRow, token) if token.isascii() and token.isalnum() else None
    if job is None or job.user_id != scope.user.id:
        raise NotFound("error.no_such_job")
    return job


def newest(scope: Scope, kind: str, limit: int) -> list[JobRow]:
    query = select(JobRow).where(JobRow.user_id == scope.user.id, JobRow.kind == kind)
    return list(scope.session.exec(query.order_by(col(JobRow.created_at).desc()).limit(limit)))


def count_open(scope: Scope, kinds: Collection[str]) -> int:
    query = select(func.count()).where(JobRow.user_id == scope.user.id, col(JobRow.kind).in_(kinds))
    return scope.session.exec(query.where(col(JobRow.run_at).is_not(None))).one()
