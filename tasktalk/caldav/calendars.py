"""A user's lists as calendars, and what has changed in them."""

import re
from dataclasses import dataclass

from sqlalchemy import delete
from sqlmodel import col, select

from tasktalk.caldav.messages import DAV, Failed, href
from tasktalk.services.tasks import lists
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import CalendarRow, ListRow

MAX_EVENTS = 10_000
"""A client that is further behind reads everything again."""
_TOKEN = re.compile(r"urn:tasktalk:sync:(?P<list>[0-9]{1,18}):(?P<event>[0-9]{1,18})")
_OWN_NAME = re.compile(r"list-[0-9]+")


@dataclass(frozen=True)
class Calendar:
    row: ListRow
    kept: CalendarRow
    """It is not in the session until a client stores something."""

    @property
    def name(self) -> str:
        return self.kept.name or f"list-{self.row.id}"

    def url(self, *resource: str) -> str:
        return href(self.kept.user_id, self.name, *resource)


def every(scope: Scope) -> list[Calendar]:
    rows = scope.session.exec(select(CalendarRow).where(CalendarRow.user_id == scope.user.id))
    kept = {row.list_id: row for row in rows}
    return [
        Calendar(row, kept.get(key) or CalendarRow(user_id=scope.user.id, list_id=key))
        for key, row in scope.lists.items()
    ]


def get(scope: Scope, name: str, status_if_none: int = 404) -> Calendar:
    for calendar in every(scope):
        if calendar.name == name:
            return calendar
    raise Failed(status_if_none, "error.no_such_list")


def create(scope: Scope, name: str, list_name: str) -> Calendar:
    if any(calendar.name == name for calendar in every(scope)):
        raise Failed(405, "error.dav_exists", DAV + "resource-must-be-null")
    if _OWN_NAME.fullmatch(name):
        raise Failed(403, "error.dav_name_reserved")
    # A deleted list that had this name gives it up, in case it is restored.
    theirs = delete(CalendarRow).where(col(CalendarRow.user_id) == scope.user.id)
    scope.session.exec(theirs.where(col(CalendarRow.name) == name))
    row = lists.create(scope, list_name)
    scope.session.add(kept := CalendarRow(user_id=scope.user.id, list_id=row.id, name=name))
    return Calendar(row, kept)


def sync_token(scope: Scope, calendar: Calendar) -> str:
    """A place in the user's feed, so it costs the same however many tasks there are."""
    return f"urn:tasktalk:sync:{calendar.row.id}:{feed.latest(scope.session, scope.user.id)}"


def changed_since(scope: Scope, calendar: Calendar, token: str) -> set[int]:
    """The ids of tasks that may have come, changed or gone."""
    found = _TOKEN.fullmatch(token)
    if found and int(found["list"]) == calendar.row.id:
        after = int(found["event"])
        count = feed.latest(scope.session, scope.user.id) - after
        events = feed.read(scope.session, scope.user.id, after, count * (0 < count <= MAX_EVENTS))
        if len(events) == count and not any(event.kind == "reset" for event in events):
            changes = (event.data for event in events if event.kind == "changed")
            here = (one for one in changes if calendar.row.id in one["list_ids"])
            return {task_id for change in here for task_id in change["task_ids"]}
    raise Failed(403, "error.dav_old_token", DAV + "valid-sync-token")
