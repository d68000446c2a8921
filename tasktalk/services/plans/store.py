"""Keeps a user's latest plans, so that one outlasts its question and its conversation."""

from sqlmodel import col, select

from tasktalk import clock
from tasktalk.services.plans.models import Draft
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import PlanRow

MAX_KEPT = 10


def keep(scope: Scope, token: str, draft: Draft) -> PlanRow:
    """Makes room by forgetting the oldest, and settled ones before any that wait."""
    for old in _kept(scope)[MAX_KEPT - 1 :]:
        scope.session.delete(old)
    stored = draft.model_dump(mode="json")
    row = PlanRow(token=token, user_id=scope.user.id, draft=stored, created_at=clock.now())
    scope.session.add(row)
    return row


def get(scope: Scope, token: str) -> PlanRow | None:
    return next((row for row in _kept(scope) if row.token == token), None)


def waiting(scope: Scope) -> list[PlanRow]:
    """Newest first."""
    return [row for row in _kept(scope) if row.waiting]


def _kept(scope: Scope) -> list[PlanRow]:
    query = select(PlanRow).where(PlanRow.user_id == scope.user.id)
    order = (col(PlanRow.waiting).desc(), col(PlanRow.created_at).desc())
    return list(scope.session.exec(query.order_by(*order)))
