"""One user in one transaction. Every query reaches tasks and lists through here."""

from datetime import datetime
from functools import cached_property
from zoneinfo import ZoneInfo

from sqlalchemy import ColumnElement, and_, false
from sqlmodel import Session, col, select
from tzlocal import get_localzone_name

from tasktalk.errors import Unauthenticated
from tasktalk.services.journal import Journal
from tasktalk.storage.tables import ListRow, MemberRow, TaskRow, UserRow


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
        lock = {"key_share": True} if writing else None
        user = session.get(UserRow, user_id, with_for_update=lock)
        if user is None:
            raise Unauthenticated("This account no longer exists.")
        if writing and timezone:
            user.timezone = timezone
        self.session = session
        self.user = user
        self.writing = writing
        self.zone = ZoneInfo(timezone or user.timezone or get_localzone_name() or "UTC")
        self.now = now.astimezone(self.zone) if now else datetime.now(self.zone)
        self.journal = Journal(session, user_id)

    @cached_property
    def lists(self) -> dict[int, ListRow]:
        """The lists that the user is a member of. Writing locks them against other members."""
        query = (
            select(ListRow)
            .join(MemberRow)
            .where(MemberRow.user_id == self.user.id, col(ListRow.deleted) == false())
            .order_by(col(ListRow.id))
        )
        if self.writing:
            query = query.with_for_update(of=ListRow, key_share=True)
        return {row.id: row for row in self.session.exec(query)}

    @property
    def default_list(self) -> ListRow:
        mine = (row for row in self.lists.values() if row.owner_id == self.user.id)
        return next(row for row in mine if row.is_default)

    def sees_task(self) -> ColumnElement[bool]:
        return and_(col(TaskRow.list_id).in_(self.lists), col(TaskRow.deleted) == false())

    def lists_changed(self) -> None:
        self.__dict__.pop("lists", None)
