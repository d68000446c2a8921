"""A plug-in expert's data about one user: a JSON object whose changes can be undone."""

import json
from copy import deepcopy

from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services.transaction.journal import Entry
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import MemoryRow

MAX_BYTES = 1_000_000


def load(scope: Scope, expert: str) -> Json:
    row = scope.session.get(MemoryRow, (scope.user.id, expert))
    return deepcopy(row.kept) if row else {}


def save(scope: Scope, expert: str, memory: Json, *, undoable: bool = True) -> None:
    """A key whose value is None is dropped."""
    text = json.dumps(memory, allow_nan=False)
    old = load(scope, expert)
    new = {key: value for key, value in json.loads(text).items() if value is not None}
    if new == old:
        return
    if len(text) > MAX_BYTES:
        raise Invalid("error.expert_memory_too_large", expert=expert, limit=MAX_BYTES)
    scope.session.merge(MemoryRow(user_id=scope.user.id, expert=expert, kept=new))
    scope.session.flush()
    if undoable:
        keys = [key for key in old | new if old.get(key) != new.get(key)]
        before, after = ({key: side.get(key) for key in keys} for side in (old, new))
        scope.journal.memory_changed(expert, before, after)


def reverse(scope: Scope, entry: Entry, *, undoable: bool) -> bool:
    """Gives False, and does nothing, if one of the entry's keys has changed since."""
    expert = entry["after"]["name"]
    memory = load(scope, expert)
    if any(memory.get(key) != value for key, value in entry["after"]["kept"].items()):
        return False
    save(scope, expert, memory | entry["before"]["kept"], undoable=undoable)
    return True
