"""Makes a write with a `request_id` happen once, however often it is sent."""

import hashlib
import json
from dataclasses import dataclass

from tasktalk.errors import Conflict
from tasktalk.protocol import Json
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ReceiptRow


@dataclass(frozen=True)
class Receipt:
    request_id: str | None
    request: object
    """Whatever tells this request from another; a repeat must be equal."""

    def earlier_answer(self, scope: Scope) -> Json | None:
        if self.request_id is None:
            return None
        row = scope.session.get(ReceiptRow, (scope.user.id, self.request_id))
        if row and row.fingerprint != self._fingerprint():
            raise Conflict("error.request_id_reused")
        return row.answer if row else None

    def keep(self, scope: Scope, answer: Json) -> None:
        if self.request_id is not None:
            row = ReceiptRow(
                user_id=scope.user.id,
                request_id=self.request_id,
                fingerprint=self._fingerprint(),
                answer=answer,
            )
            scope.session.add(row)

    def revise(self, scope: Scope, answer: Json) -> None:
        if self.request_id and (
            row := scope.session.get(ReceiptRow, (scope.user.id, self.request_id))
        ):
            row.answer = answer

    def _fingerprint(self) -> str:
        text = json.dumps(self.request, sort_keys=True, default=str)
        return hashlib.sha256(text.encode()).hexdigest()
