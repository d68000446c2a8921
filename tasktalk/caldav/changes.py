"""Applies what a client has changed, by comparing its VTODO with the one that it would be given."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from pydantic import ValidationError

from tasktalk.caldav.todo_reading import Sent, instant
from tasktalk.errors import invalid_fields
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.dates import Due
from tasktalk.services.dates.recurrence.exdates import as_exdates
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.tasks.schedules import Series
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import CalendarObjectRow, ListRow, TaskRow

UNTITLED = "Untitled"
_IN_EVERY_CLIENT = ("notes", "due")


def differences(sent: Sent, served: Sent, expressed: list[str]) -> Json:
    """A field that is missing has been removed only if the client is known to have such a field."""
    known = sent.fields if sent.list_id else (*_IN_EVERY_CLIENT, *expressed)
    return {
        name: value
        for name, value in sent.fields.items()
        if value != served.fields[name] and (value is not None or name in known)
    }


def task_fields(scope: Scope, given: Json) -> TaskFields:
    """A repeat that has ended is left out, and so is whatever is no field of a task."""
    given = {name: value for name, value in given.items() if name in TaskFields.model_fields}
    if "title" in given:
        given["title"] = given["title"] or UNTITLED
    if given.get("repeat") and not _comes_round(scope, given["repeat"], given.get("due")):
        given["repeat"] = None
    if isinstance(given.get("due"), date):
        given["due"] = given["due"].isoformat()
    try:
        return TaskFields(**given)
    except ValidationError as error:
        raise invalid_fields(error.errors()) from None


def apply(
    scope: Scope, row: TaskRow, home: ListRow, kept: CalendarObjectRow, sent: Sent, changed: Json
) -> None:
    changed, series = dict(changed), None if row.done else Series.of(row)
    if series is None or not changed.get("repeat", True):
        _update(scope, row, home, sent, changed)
        return
    is_ticked, due = changed.pop("done", False), changed.get("due", series.due)
    if is_ticked or any(one.is_done for one in sent.occurrences):
        # The client may be sending its old copy again, whose tick has been counted.
        is_behind = not due or instant(due, series.zone) < instant(series.due, series.zone)
        if is_behind or not is_ticked:
            changed = {name: one for name, one in changed.items() if name not in ("due", "repeat")}
        is_ticked &= not (due and is_behind)
        is_ticked &= bool(due) or kept.last_tick != (sent.completed or "")
    elif "due" in changed and _is_next(scope, series, due, changed.get("repeat")):
        task_writes.complete(scope, row)
        changed.pop("repeat", None)
        if (moved_on := Series.of(row)) and moved_on.due == due:
            del changed["due"]
    _update(scope, row, home, sent, changed)
    if is_ticked:
        task_writes.complete(scope, row)
        kept.last_tick = sent.completed or ""
    _apply_occurrences(scope, row, sent)


def _update(scope: Scope, row: TaskRow, home: ListRow, sent: Sent, changed: Json) -> None:
    if changed.get("repeat"):
        changed["due"] = sent.fields["due"]
    if home.id != row.list_id:
        task_writes.check_others_room(scope, [home.id])
    task_writes.update(scope, row, task_fields(scope, changed), home)


def _is_next(scope: Scope, series: Series, due: Due | None, rule: str | None) -> bool:
    """Whether the client has moved the repeat on by itself, which is how Tasks.org ticks one."""
    if rule and replace(Rule.parse(rule), count=None) != replace(
        Rule.parse(series.rule), count=None
    ):
        return False
    moments = (series.start_of(series.due), scope.now)
    return due is not None and due in [next(series.after(moment), None) for moment in moments]


def _apply_occurrences(scope: Scope, row: TaskRow, sent: Sent) -> None:
    """Thunderbird ticks, moves and deletes single occurrences. They name each by its start."""
    zone, due = ZoneInfo(row.timezone), sent.fields["due"]
    lead = instant(due, zone) - instant(sent.start, zone) if due and sent.start else timedelta()
    singled_out = {instant(one.of, zone) + lead: one for one in sent.occurrences}
    excluded = {(instant(day, zone) + lead).astimezone(zone) for day in sent.excluded}
    if row.repeat and (excluded or sent.list_id):
        scope.journal.update(row, exdates=as_exdates(row.repeat, excluded))
    while (singled_out or excluded) and not row.done and (series := Series.of(row)):
        current: datetime = series.start_of(series.due)
        one = singled_out.pop(current, None)
        if one and one.is_done:
            task_writes.complete(scope, row)
        elif current in excluded:
            task_writes.skip(scope, row)
        else:
            if one and one.due and one.due != series.due:
                task_writes.update(scope, row, task_fields(scope, {"due": one.due}))
            return


def _comes_round(scope: Scope, rule: str, due: Due | None) -> bool:
    try:
        dates.check_repeat(rule, due, scope.now)
    except ValueError:
        return False
    return True
