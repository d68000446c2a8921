"""Makes a write with a `request_id` happen once, however often it is sent."""

import hashlib
import json
from dataclasses import dataclass

from sqlalchemy import bindparam, insert
from sqlmodel import col, select

from tasktalk import clock
from tasktalk.errors import Conflict
from tasktalk.protocol import Json
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ReceiptRow

# Built once, as every write runs them.
_EARLIER = select(ReceiptRow.fingerprint, ReceiptRow.answer).where(
    col(ReceiptRow.user_id) == bindparam("user"), col(ReceiptRow.request_id) == bindparam("request")
)
_KEEP = insert(ReceiptRow)


@dataclass(frozen=True)
class Receipt:
    request_id: str | None
    request: object
    """Whatever tells this request from another; a repeat must be equal."""

    def earlier_answer(self, scope: Scope) -> Json | None:
        if self.request_id is None:
            return None
        key = {"user": scope.user.id, "request": self.request_id}
        row = scope.session.connection().execute(_EARLIER, key).first()
        if row and row.fingerprint != self._fingerprint():
            raise Conflict("error.request_id_reused")
        return row.answer if row else None

    def keep(self, scope: Scope, answer: Json) -> None:
        if self.request_id is not None:
            key = {"user_id": scope.user.id, "request_id": self.request_id}
            kept = {"fingerprint": self._fingerprint(), "answer": answer, "created_at": clock.now()}
            scope.session.connection().execute(_KEEP, key | kept)

    def revise(self, scope: Scope, answer: Json) -> None:
        if self.request_id and (
            row := scope.session.get(ReceiptRow, (scope.user.id, self.request_id))
        ):
            row.answer = answer

    def _fingerprint(self) -> str:
        text = json.dumps(self.request, sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()
