"""Limits on how often a user may act, counted in the database so that workers share them."""

import math
import time
from dataclasses import dataclass

from sqlalchemy import delete
from sqlmodel import col, select

from tasktalk.errors import TooFast
from tasktalk.services.scope import Scope
from tasktalk.storage.tables import UsageRow

WINDOW_SECS = 60
DIRECT_WRITES_PER_MINUTE = 6_000


@dataclass(frozen=True)
class Rate:
    kind: str
    per_minute: int
    """0 is no limit."""

    def check(self, scope: Scope) -> None:
        if not self.per_minute:
            return
        oldest_that_counts = scope.session.exec(
            select(UsageRow.at)
            .where(UsageRow.user_id == scope.user.id, UsageRow.kind == self.kind)
            .order_by(col(UsageRow.at).desc())
            .offset(self.per_minute - 1)
            .limit(1)
        ).first()
        wait_secs = math.ceil((oldest_that_counts or 0) + WINDOW_SECS - time.time())
        if wait_secs > 0:
            limit = f"{self.per_minute:,} {self.kind} a minute"
            raise TooFast(f"That's more than {limit}. Try again in {wait_secs} s.", wait_secs)

    def spend(self, scope: Scope) -> None:
        if not self.per_minute:
            return
        self.check(scope)
        now = time.time()
        mine = (col(UsageRow.user_id) == scope.user.id, col(UsageRow.kind) == self.kind)
        scope.session.exec(delete(UsageRow).where(*mine, col(UsageRow.at) < now - WINDOW_SECS))
        scope.session.add(UsageRow(user_id=scope.user.id, kind=self.kind, at=now))
