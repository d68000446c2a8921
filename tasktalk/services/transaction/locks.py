"""Row locks that can't deadlock. A write waits for users, then for lists, each once, in id order.

If it later needs a row that another write holds, it starts over, with that row among the first.
"""

from typing import Any, TypeVar

from sqlalchemy import bindparam, or_
from sqlmodel import Session, col, select

from tasktalk.storage.database import StartOver
from tasktalk.storage.tables import ListRow, MemberRow, UserRow

Row = TypeVar("Row", UserRow, ListRow)

_LOCK = {"key_share": True}
"""FOR NO KEY UPDATE, which lets others insert rows that refer to this one."""
_LOCKED_USER = (
    select(UserRow)
    .where(col(UserRow.id) == bindparam("id"))
    .with_for_update(key_share=True)
    .execution_options(populate_existing=True)
)


def user(session: Session, user_id: str) -> UserRow | None:
    if session.info.get("has_locked_users"):
        return without_waiting(session, UserRow, user_id)
    session.info["has_locked_users"] = True
    in_order = sorted({user_id, *_found_busy(session, UserRow)})
    return {key: session.scalar(_LOCKED_USER, {"id": key}) for key in in_order}[user_id]


def lists_of(session: Session, user_id: str) -> None:
    """Only has work after a start over: otherwise the query that reads the lists locks them."""
    if busy := _found_busy(session, ListRow):
        theirs = select(MemberRow.list_id).where(MemberRow.user_id == user_id)
        query = select(ListRow.id).where(or_(*(col(ListRow.id).in_(ids) for ids in (busy, theirs))))
        session.exec(query.order_by(col(ListRow.id)).with_for_update(key_share=True))


def without_waiting(session: Session, table: type[Row], key: str | int) -> Row | None:
    lock = _LOCK | {"skip_locked": True}
    row = session.get(table, key, with_for_update=lock, populate_existing=True)
    if row is None and session.exec(select(table.id).where(table.id == key)).first() is not None:
        raise StartOver(busy=[*session.info.get("busy", ()), (table, key)])
    return row


def _found_busy(session: Session, table: type[Row]) -> list[Any]:
    return [key for kind, key in session.info.get("busy", ()) if kind is table]
