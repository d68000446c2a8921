"""Limits on how often a user may act, counted in the database so that workers share them."""

import math
from dataclasses import dataclass

from sqlalchemy import bindparam, insert
from sqlmodel import col, select

from tasktalk import clock
from tasktalk.errors import TooFast
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import UsageRow

WINDOW_SECS = 60
DIRECT_WRITES_PER_MINUTE = 6_000

# Built once: every turn runs these, and building a statement costs more than running it.
_THEIRS = (col(UsageRow.user_id) == bindparam("user"), col(UsageRow.kind) == bindparam("kind"))
_NTH_LATEST = (
    select(UsageRow.at)
    .where(*_THEIRS)
    .order_by(col(UsageRow.at).desc())
    .offset(bindparam("skip"))
    .limit(1)
)
_NOTE = insert(UsageRow)


@dataclass(frozen=True)
class Rate:
    kind: str
    per_minute: int
    """0 is no limit."""

    def check(self, scope: Scope) -> None:
        if not self.per_minute:
            return
        which = {"user": scope.user.id, "kind": self.kind, "skip": self.per_minute - 1}
        oldest_that_counts = scope.session.connection().scalar(_NTH_LATEST, which)
        wait_secs = math.ceil((oldest_that_counts or 0) + WINDOW_SECS - clock.now())
        if wait_secs > 0:
            raise TooFast(
                f"error.too_many_{self.kind}", wait_secs, limit=self.per_minute, secs=wait_secs
            )

    def spend(self, scope: Scope) -> None:
        if not self.per_minute:
            return
        self.check(scope)
        use = {"user_id": scope.user.id, "kind": self.kind, "at": clock.now()}
        scope.session.connection().execute(_NOTE, use)
