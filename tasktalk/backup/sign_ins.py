"""Keeps the present sign-ins and revocations through a restore."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, true
from sqlmodel import Session, SQLModel, col, select

from tasktalk.services.accounts.users import id_hash
from tasktalk.storage.tables import (
    DestinationRow,
    DeviceRow,
    InvitationRow,
    LinkCodeRow,
    SignInCodeRow,
    TombstoneRow,
    UserRow,
)

_WAYS_IN: dict[type[SQLModel], ColumnElement[bool]] = {
    DeviceRow: true(),
    SignInCodeRow: true(),
    InvitationRow: true(),
    LinkCodeRow: true(),
    DestinationRow: col(DestinationRow.address_hash).is_not(None),  # a linked chat
}


@dataclass(frozen=True)
class Readmitted:
    """The backup's users whom the database did not have."""

    signed_out: list[str]
    """They have been deleted since. Their data is back, and their sign-ins are not."""
    unchecked: list[str]
    """Nothing here says what they have revoked since, so their sign-ins are as they were."""


class SignIns:
    """As they stand before a restore."""

    def __init__(self, session: Session) -> None:
        users = session.exec(select(UserRow)).all()
        self._accounts = {(user.id, user.created_at) for user in users}
        self._deleted_at = {
            row.id_hash: row.deleted_at for row in session.exec(select(TombstoneRow))
        }
        self._revoked_at = {
            id_hash(user.id): user.tokens_revoked_at for user in users if user.tokens_revoked_at
        }
        self._ways_in = [(type(row), row.model_dump()) for row in _ways_in(session)]
        session.expunge_all()

    def put_back(self, session: Session) -> Readmitted:
        users = session.exec(select(UserRow).order_by(col(UserRow.id))).all()
        ended_at = self._deleted_at | self._revoked_at  # a namesake inherits the tombstone's time
        known = {user.id for user in users if (user.id, user.created_at) in self._accounts}
        ended = set()
        for user in users:
            if (at := ended_at.pop(id_hash(user.id), 0)) > (user.tokens_revoked_at or 0):
                user.tokens_revoked_at = at
                ended.add(user.id)
        _bury(session, ended_at)
        self._replace_ways_in(session, known, ended)
        return Readmitted(
            signed_out=sorted(ended - known),
            unchecked=sorted({user.id for user in users} - known - ended),
        )

    def _replace_ways_in(self, session: Session, known: set[str], ended: set[str]) -> None:
        outdated = known | ended
        linked = {fields.get("address_hash") for _, fields in self._ways_in} - {None}
        for row in list(_ways_in(session)):
            if row.user_id in outdated or getattr(row, "address_hash", None) in linked:
                session.delete(row)
        session.flush()
        session.add_all(
            table(**fields) for table, fields in self._ways_in if fields["user_id"] in known
        )


def _ways_in(session: Session) -> Iterable[Any]:
    for table, lets_someone_in in _WAYS_IN.items():
        yield from session.exec(select(table).where(lets_someone_in))


def _bury(session: Session, ended_at: dict[str, float]) -> None:
    """For users whom the backup lacks. Otherwise an old token would make them anew."""
    buried = {row.id_hash: row for row in session.exec(select(TombstoneRow))}
    for key, at in ended_at.items():
        row = buried.get(key) or TombstoneRow(id_hash=key, deleted_at=at)
        row.deleted_at = max(row.deleted_at, at)
        session.add(row)
