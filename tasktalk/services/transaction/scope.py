"""One user in one transaction. Every query reaches tasks and lists through here."""

from datetime import datetime
from functools import lru_cache
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, Executable, Result, and_, bindparam, false, orm
from sqlmodel import Session, col, select
from tzlocal import get_localzone_name

from tasktalk import clock
from tasktalk.errors import Unauthenticated
from tasktalk.services.reminders import digest_time
from tasktalk.services.transaction import locks
from tasktalk.services.transaction.journal import Journal
from tasktalk.storage.rows import get_row
from tasktalk.storage.tables import ListRow, MemberRow, TaskRow, UserRow

# Built once, as every request runs them.
_NOT_DELETED = col(TaskRow.deleted) == false()
SEES_TASK = and_(col(TaskRow.list_id).in_(bindparam("lists")), _NOT_DELETED)
"""`Scope.sees_task` for a statement that is built once. `Scope.run` fills in the lists."""
_LISTS = (
    select(ListRow)
    .join(MemberRow)
    .where(col(MemberRow.user_id) == bindparam("user"), col(ListRow.deleted) == false())
    .order_by(col(ListRow.id))
)
_LISTS_LOCKED = _LISTS.with_for_update(of=ListRow, key_share=True)


class Scope:
    def __init__(
        self,
        session: Session,
        user_id: str,
        *,
        writing: bool = False,
        timezone: str | None = None,
        now: datetime | None = None,
    ) -> None:
        """Writing locks the user, so that their turns act one at a time across workers."""
        user = locks.user(session, user_id) if writing else get_row(session, UserRow, user_id)
        if user is None:
            raise Unauthenticated("error.account_gone")
        stored_zone = ZoneInfo(user.timezone or get_localzone_name() or "UTC")
        self.zone = ZoneInfo(timezone) if timezone else stored_zone
        if writing and timezone and timezone != user.timezone:
            user.timezone = timezone
            if user.digest_at and self.zone != stored_zone:
                digest_time.follow_move(session, user, stored_zone, self.zone)
        self.session = session
        self.user = user
        self.writing = writing
        self.now = now.astimezone(self.zone) if now else clock.moment(self.zone)
        self.journal = Journal(session, user_id)
        self._lists: dict[int, ListRow] | None = None

    @property
    def lists(self) -> dict[int, ListRow]:
        """The lists that the user is a member of. Writing locks them against other members."""
        # In Python 3.11, `cached_property` would make every thread wait while one waits for a list.
        if self._lists is None:
            self._lists = self._read_lists()
        return self._lists

    def _read_lists(self) -> dict[int, ListRow]:
        if self.writing:
            locks.lists_of(self.session, self.user.id)
        query = _LISTS_LOCKED if self.writing else _LISTS
        return {row.id: row for row in self.session.exec(query, params={"user": self.user.id})}

    @property
    def default_list(self) -> ListRow:
        mine = (row for row in self.lists.values() if row.owner_id == self.user.id)
        return next(row for row in mine if row.is_default)

    def sees_task(self) -> ColumnElement[bool]:
        return _on_lists(tuple(self.lists))

    def run(self, statement: Executable, **values: object) -> Result[*tuple[Any, ...]]:
        """For one that is built once. Its parameter `lists` gets the ids of the user's lists."""
        return orm.Session.execute(self.session, statement, {"lists": list(self.lists)} | values)

    def lock_user(self, user_id: str) -> UserRow | None:
        """Holds off another user's writes. If one is under way, this write starts over after it."""
        return locks.user(self.session, user_id)

    def lock_list(self, list_id: int) -> ListRow | None:
        """For one that the user is about to join."""
        self.lists  # noqa: B018 - a writer takes its own lists' locks first
        row = locks.without_waiting(self.session, ListRow, list_id)
        return row if row and not row.deleted else None

    def of_member(self, user_id: str) -> "Scope":
        """Locks another user and gives their scope, to check their lists but never to show them."""
        self.lock_user(user_id)
        return Scope(self.session, user_id)

    def list_written(self, row: ListRow) -> None:
        if row.deleted:
            self.lists.pop(row.id, None)
        else:
            self.lists_changed()

    def lists_changed(self) -> None:
        self._lists = None


@lru_cache(maxsize=256)
def _on_lists(list_ids: tuple[int, ...]) -> ColumnElement[bool]:
    return and_(col(TaskRow.list_id).in_(list_ids), _NOT_DELETED)
