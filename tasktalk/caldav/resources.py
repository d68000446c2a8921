"""Finds tasks by the names and UIDs that clients know them by."""

import hashlib
import re
from collections.abc import Collection
from dataclasses import dataclass

from sqlalchemy import ColumnElement, func
from sqlalchemy.orm import aliased
from sqlmodel import col, select

from tasktalk.services.tasks import search
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import CalendarObjectRow, TaskRow

_TWIN = re.compile(r"(?P<uid>.*)~[0-9]{1,18}")
_NAMES_A_QUERY = 2_000


@dataclass(frozen=True)
class Resource:
    row: TaskRow
    kept: CalendarObjectRow | None
    parent_uid: str | None
    is_twin: bool
    """An older task on its list has its UID, as after two imports of one file were merged."""

    @property
    def uid(self) -> str:
        return f"{self.row.uid}~{self.row.id}" if self.is_twin else self.row.uid

    @property
    def name(self) -> str:
        return self.kept.name if self.kept and not self.is_twin else f"{self.uid}.ics"

    @property
    def etag(self) -> str:
        """Of the content, since a restored backup may give an old version number to new content."""
        row, kept = self.row, self.kept
        own = [getattr(row, name) for name in TaskRow.model_fields]
        theirs = kept and (kept.unmodelled, kept.start_lead_secs, kept.awaited_parent)
        state = ascii((own, theirs, self.parent_uid, self.is_twin)).encode()
        return f'"{hashlib.blake2b(state, digest_size=12).hexdigest()}"'


def find(scope: Scope, *conditions: ColumnElement[bool]) -> list[Resource]:
    """Deleted tasks too, and those on any list: the conditions must keep to what the user sees."""
    parent, other = aliased(TaskRow), aliased(TaskRow)
    # `+ 0` keeps SQLite to the index of UIDs.
    has_twin = select(func.count()).where(
        other.uid == TaskRow.uid,
        col(other.list_id) + 0 == TaskRow.list_id,
        other.id < TaskRow.id,
        ~col(other.deleted),
    )
    query = (
        select(TaskRow, CalendarObjectRow, parent.uid, has_twin.scalar_subquery())
        .outerjoin(CalendarObjectRow, col(CalendarObjectRow.task_id) == TaskRow.id)
        .outerjoin(parent, col(parent.id) == TaskRow.parent_id)
        .where(*conditions)
        .execution_options(populate_existing=True)
    )
    found = sorted(scope.session.exec(query), key=lambda one: one[0].id)
    return [Resource(row, kept, uid, bool(twins)) for row, kept, uid, twins in found]


def on_list(scope: Scope, list_id: int, *also: ColumnElement[bool]) -> list[Resource]:
    return find(scope, *search.conditions(scope, search.Filter(list_id, done=None)), *also)


def of(scope: Scope, row: TaskRow) -> Resource:
    return find(scope, col(TaskRow.id) == row.id)[0]


def named(scope: Scope, names: Collection[str]) -> list[Resource]:
    """On any of the user's lists, and not deleted."""
    wanted, ids = list(names), set[int]()
    for start in range(0, len(wanted), _NAMES_A_QUERY):
        some = wanted[start : start + _NAMES_A_QUERY]
        chosen = select(CalendarObjectRow.task_id).where(col(CalendarObjectRow.name).in_(some))
        ids |= set(scope.session.exec(chosen))
        ids |= _ids_with(scope, [name.removesuffix(".ics") for name in some])
    found = _seen(scope, ids)
    return [one for one in found if one.name in names and not one.row.deleted]


def at(scope: Scope, list_id: int, name: str) -> Resource | None:
    return next((one for one in named(scope, {name}) if one.row.list_id == list_id), None)


def with_uid(scope: Scope, uid: str, list_id: int) -> Resource | None:
    """One that is not deleted if there is one, and then one on this list."""
    found = [one for one in _seen(scope, _ids_with(scope, [uid])) if uid in (one.uid, one.row.uid)]
    return min(found, key=lambda one: (one.row.deleted, one.row.list_id != list_id), default=None)


def _ids_with(scope: Scope, uids: list[str]) -> set[int]:
    stored = uids + [twin["uid"] for uid in uids if (twin := _TWIN.fullmatch(uid))]
    return set(scope.session.exec(select(TaskRow.id).where(col(TaskRow.uid).in_(stored))))


def _seen(scope: Scope, ids: set[int]) -> list[Resource]:
    found = find(scope, search.has_id_in(ids)) if ids else []
    return [one for one in found if one.row.list_id in scope.lists]
