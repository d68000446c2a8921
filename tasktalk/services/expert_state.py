"""The little that a plug-in's expert remembers for each user."""

import json
from typing import cast

from tasktalk.errors import TooLarge
from tasktalk.protocol import Json
from tasktalk.services.scope import Scope
from tasktalk.storage.tables import ExpertStateRow

MAX_BYTES = 64 * 1024


def load(scope: Scope, expert: str) -> Json:
    row = scope.session.get(ExpertStateRow, (scope.user.id, expert))
    return cast(Json, json.loads(row.state)) if row else {}


def save(scope: Scope, expert: str, state: Json) -> None:
    text = json.dumps(state, allow_nan=False)
    if len(text) > MAX_BYTES:
        raise TooLarge(f"{expert} can remember at most {MAX_BYTES // 1024} KiB for each person.")
    scope.session.merge(ExpertStateRow(user_id=scope.user.id, expert=expert, state=text))
    scope.session.flush()
