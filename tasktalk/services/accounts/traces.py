"""Takes a deleted user's id out of what the rest of the household keeps."""

import json
from collections.abc import Collection
from typing import Any

from sqlalchemy import JSON, Column, Text, case, cast, delete, or_, select, update
from sqlmodel import Session, col

from tasktalk.storage.tables import HistoryRow, ListRow, MemoryRow, TaskRow

NOBODY = ""

_ON_A_TASK = {"added_by": NOBODY, "changed_by": None, "rings_for": None, "assignee": None}
_BLANKS = _ON_A_TASK | dict.fromkeys(("id", "user_id", "owner", "asked_about", "by"), NOBODY)
"""The keys that hold a user's id, and what takes its place. Under any other it is just a word."""


def erase(session: Session, user_id: str, housemate_ids: Collection[str]) -> None:
    """Tasks and the journal's copies of them change alike, so the others' undo still works."""
    _erase_from_tasks(session, user_id, housemate_ids)
    theirs = update(HistoryRow).where(col(HistoryRow.done_by) == user_id)
    session.exec(theirs.values(done_by=NOBODY))
    for name, table in TaskRow.metadata.tables.items():
        if "user_id" in table.c and name != MemoryRow.__tablename__:  # its keys are a plug-in's
            for column in table.c:
                if isinstance(column.type, JSON):
                    _erase_from_json(session, column, user_id, housemate_ids)


def _erase_from_tasks(session: Session, user_id: str, housemate_ids: Collection[str]) -> None:
    their_lists = select(col(ListRow.id)).where(col(ListRow.owner_id).in_(housemate_ids))
    is_kept = col(TaskRow.list_id).in_(their_lists)
    # What they deleted is erased with them, as it may be something that they regret.
    is_past_undoing = (col(TaskRow.deleted), col(TaskRow.changed_by) == user_id)
    session.exec(delete(TaskRow).where(is_kept, *is_past_undoing))
    is_named = {name: getattr(TaskRow, name) == user_id for name in _ON_A_TASK}
    blanked = {
        name: case((is_named[name], blank), else_=getattr(TaskRow, name))
        for name, blank in _ON_A_TASK.items()
    }
    session.exec(update(TaskRow).where(is_kept, or_(*is_named.values())).values(blanked))


def _erase_from_json(
    session: Session, column: Column[Any], user_id: str, housemate_ids: Collection[str]
) -> None:
    table, connection = column.table, session.connection()
    may_name_them = cast(column, Text).contains(json.dumps(user_id), autoescape=True)
    query = select(column, *table.primary_key).where(table.c.user_id.in_(housemate_ids))
    for value, *key in connection.execute(query.where(may_name_them)).all():
        is_the_row = (part == own for part, own in zip(table.primary_key, key, strict=True))
        change = update(table).where(*is_the_row)
        connection.execute(change.values({column: _without(user_id, value)}))


def _without(user_id: str, value: Any, key: str = "") -> Any:
    if key == "rota" and value:
        return [one for one in value if one != user_id] or None
    if isinstance(value, list):
        return [_without(user_id, item, key) for item in value]
    if isinstance(value, dict):
        kept = {name: _without(user_id, item, name) for name, item in value.items()}
        if value.get("id") == user_id and "name" in value:
            kept["name"] = NOBODY
        if value.get("owner_id") == user_id:  # or undo would take the list's heir for a change
            del kept["owner_id"]
        return kept
    return _BLANKS.get(key, value) if value == user_id else value
