"""Stores the VTODO that a client has sent: as a new task, a change, or a move."""

import re
from contextlib import suppress
from copy import deepcopy
from datetime import datetime
from zoneinfo import ZoneInfo

from icalendar import Component
from sqlmodel import col, select

from tasktalk.caldav import changes, resources, todo_reading, todo_writing
from tasktalk.caldav.messages import CALDAV, Failed, Request, Response
from tasktalk.caldav.resources import Resource
from tasktalk.caldav.todo_reading import Sent, instant
from tasktalk.errors import Invalid, TooLarge
from tasktalk.protocol import Json
from tasktalk.services.tasks import ordering, search, steps
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.tasks.schedules import Series
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import CalendarObjectRow, ListRow, TaskRow

MAX_UNMODELLED_CHARS = 200_000
_MAX_START_LEAD_SECS = 2**31 - 1


def put(scope: Scope, request: Request, home: ListRow) -> Response:
    assert request.calendar is not None
    name, client = request.path[2], _client(request)
    rest = deepcopy(request.calendar)  # the transaction may start over
    sent = todo_reading.take_fields(rest, scope.zone)
    here = resources.at(scope, home.id, name)
    # A step has already moved with its parent by the time that the client moves it.
    has_arrived = here and sent.list_id not in (None, str(home.id))
    check_conditions(request, here, may_exist=bool(has_arrived))
    known = here or resources.with_uid(scope, sent.uid, home.id)
    is_named_otherwise = known and not here and known.row.list_id == home.id
    if (here and here.uid != sent.uid) or (is_named_otherwise and known and not known.row.deleted):
        raise Failed(409, "error.dav_uid_conflict", CALDAV + "no-uid-conflict")
    scope.zone = _zone_of(sent) or scope.zone
    scope.now = scope.now.astimezone(scope.zone)
    if known:
        kept = known.kept or CalendarObjectRow(task_id=known.row.id, name=known.name)
        row = known.row
        _change(scope, known, kept, sent, _destination(scope, known, sent, home, client), client)
    else:
        row = _add(scope, sent, home)
        kept = CalendarObjectRow(task_id=row.id, name=name)
        _arrange(scope, row, kept, sent.fields)
    if row.list_id == home.id:
        kept.name, kept.sent_to = name, home.id
    _keep_the_rest(scope, row, kept, sent, rest, client)
    _gather_steps(scope, row)
    stored = resources.of(scope, row)
    # With no ETag the client reads the task again, and so learns that a repeat has moved on.
    is_as_sent = row.list_id == home.id and not sent.occurrences and _matches(scope, stored, sent)
    headers = {"ETag": stored.etag} if is_as_sent else {}
    return Response(status=204 if here else 201, headers=headers)


def check_conditions(request: Request, here: Resource | None, *, may_exist: bool = False) -> None:
    def names_it(header: str) -> bool:
        tags = {tag.strip().removeprefix("W/") for tag in request.headers[header].split(",")}
        return here is not None and not tags.isdisjoint(("*", here.etag))

    if "if-match" in request.headers and not names_it("if-match"):
        raise Failed(412, "error.dav_changed")
    if "if-none-match" in request.headers and names_it("if-none-match") and not may_exist:
        raise Failed(412, "error.dav_exists")


def _add(scope: Scope, sent: Sent, home: ListRow) -> TaskRow:
    task_writes.check_room(scope, 1)
    [row] = task_writes.add(scope, [(home, changes.task_fields(scope, sent.fields))])
    row.uid = sent.uid
    if row.done:
        with suppress(ValueError):
            row.done_at = datetime.fromisoformat(sent.completed or "").timestamp()
    else:
        changes.apply(scope, row, home, CalendarObjectRow(task_id=row.id, name=""), sent, {})
    return row


def _destination(scope: Scope, known: Resource, sent: Sent, home: ListRow, client: str) -> ListRow:
    """A client that has not heard of a move still writes to the old list. That is no move back."""
    row, kept = known.row, known.kept
    moved_it_itself = kept and (kept.client, kept.sent_to) == (client, row.list_id)
    is_behind = sent.list_id == str(home.id) and not moved_it_itself and not row.deleted
    return scope.lists[row.list_id] if is_behind else home


def _change(
    scope: Scope, known: Resource, kept: CalendarObjectRow, sent: Sent, home: ListRow, client: str
) -> None:
    row, was_on = known.row, known.row.list_id
    if row.deleted:  # some clients move a task by deleting it and then sending it again
        task_writes.check_room(scope, 1)
        scope.journal.update(row, deleted=False, parent_id=None)
        known = resources.of(scope, row)
    expressed = kept.sent_fields if kept.client == client else []
    changed = changes.differences(sent, _served(scope, known), expressed)
    changes.apply(scope, row, home, kept, sent, changed)
    if row.list_id != was_on:
        changed["parent"] = sent.fields["parent"]
    _arrange(scope, row, kept, changed)


def _arrange(scope: Scope, row: TaskRow, kept: CalendarObjectRow, changed: Json) -> None:
    if changed.get("order") is not None:
        ordering.set_position(scope, row, changed["order"] / todo_writing.SORT_STEP)
    if "parent" in changed:
        uid = changed["parent"]
        parent = resources.with_uid(scope, uid, row.list_id) if uid else None
        is_linked = _link(scope, row, parent.row.id if parent else None)
        kept.awaited_parent = None if is_linked else uid


def _link(scope: Scope, row: TaskRow, parent_id: int | None) -> bool:
    """A parent that TaskTalk can't take, such as a fifth level, leaves it a task of its own."""
    try:
        if parent_id:
            steps.check_parent(scope, parent_id, row.list_id, row)
    except Invalid:
        parent_id = None
    task_writes.update(scope, row, TaskFields(parent_id=parent_id))
    return parent_id is not None


def _gather_steps(scope: Scope, parent: TaskRow) -> None:
    """Clients send steps and their parents in any order."""
    waiting = select(CalendarObjectRow).where(col(CalendarObjectRow.awaited_parent) == parent.uid)
    by_task = {kept.task_id: kept for kept in scope.session.exec(waiting)}
    for row in search.by_ids(scope, by_task):
        if row.list_id == parent.list_id and not row.parent_id and _link(scope, row, parent.id):
            by_task[row.id].awaited_parent = None


def _keep_the_rest(
    scope: Scope, row: TaskRow, kept: CalendarObjectRow, sent: Sent, rest: Component, client: str
) -> None:
    due, zone = sent.fields["due"], scope.zone
    if series := Series.of(row):
        current = series.start_of(series.due)
        past = [one.component for one in sent.occurrences if instant(one.of, zone) <= current]
        rest.subcomponents = [one for one in rest.subcomponents if one not in past]
    # A client that drops what it doesn't know has not removed what another client stored.
    if kept.unmodelled and not (sent.list_id or kept.client == client):
        todo, earlier = rest.walk("VTODO")[0], Component.from_ical(kept.unmodelled.encode())
        for name, value in earlier.walk("VTODO")[0].items():
            if name != "STATUS":
                todo.setdefault(name, value)
    if row.repeat:
        rest.walk("VTODO")[0].pop("RRULE", None)
    kept.unmodelled = rest.to_ical().decode()
    if len(kept.unmodelled) > MAX_UNMODELLED_CHARS:
        raise TooLarge("error.dav_too_much_kept", limit=MAX_UNMODELLED_CHARS)
    if due and sent.start:
        lead = instant(due, zone) - instant(sent.start, zone)
        kept.start_lead_secs = min(max(int(lead.total_seconds()), 0), _MAX_START_LEAD_SECS)
    elif sent.list_id or kept.client == client:
        kept.start_lead_secs = None
    kept.client = client
    kept.sent_fields = [name for name, value in sent.fields.items() if value is not None]
    scope.session.add(kept)
    feed.tasks_changed(scope.session, [row.id], row.list_id)


def _served(scope: Scope, resource: Resource) -> Sent:
    return todo_reading.take_fields(todo_writing.calendar_of(resource), scope.zone)


def _matches(scope: Scope, stored: Resource, sent: Sent) -> bool:
    served = _served(scope, stored).fields
    return served == sent.fields | {"order": served["order"]}


def _zone_of(sent: Sent) -> ZoneInfo | None:
    """A repeat keeps its time on the clock of the zone that the client gave it."""
    zone = getattr(sent.fields["due"], "tzinfo", None)
    return zone if isinstance(zone, ZoneInfo) and zone.key != "UTC" else None


def _client(request: Request) -> str:
    """The program's name, without version numbers."""
    return re.sub(r"[^a-z]", "", request.headers.get("user-agent", "").lower())[:60]
