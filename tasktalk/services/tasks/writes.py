"""Writes tasks."""

from collections import Counter
from collections.abc import Iterable, Sequence
from datetime import date, datetime, time
from zoneinfo import ZoneInfo

from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.dates import Due
from tasktalk.services.reminders import times
from tasktalk.services.tasks import members, search
from tasktalk.services.tasks.models import MAX_TASKS, TaskFields, details_of, parse_due
from tasktalk.services.text.stems import stems_of, title_hash
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, TaskRow


class TooManyTasks(Invalid):
    def __init__(self) -> None:
        super().__init__("error.too_many_tasks", limit=MAX_TASKS)


def check_room(scope: Scope, more: int) -> None:
    if search.count(scope, search.Filter(done=None)) + more > MAX_TASKS:
        raise TooManyTasks


def check_others_room(scope: Scope, list_ids: Iterable[int]) -> None:
    """A task on a shared list counts for each member. Takes a list's id for each new task."""
    by_list = Counter(list_ids)
    by_member: Counter[str] = Counter()
    for user_id, list_id in members.others_with(scope, by_list):
        by_member[user_id] += by_list[list_id]
    for user_id, more in by_member.items():
        check_room(Scope(scope.session, user_id), more)


def add(scope: Scope, new: Sequence[tuple[ListRow, TaskFields]]) -> list[TaskRow]:
    """The caller has called `check_room`, before making any list for these."""
    check_others_room(scope, (home.id for home, _ in new))
    rows = [
        TaskRow(
            list_id=home.id,
            added_by=scope.user.id,
            **details_of(fields),
            rings_for=scope.user.id,
            **title_columns(fields.title),
            **_done_columns(scope, fields.done),
            **_new_schedule(scope, fields.due, fields.repeat),
        )
        for home, fields in new
    ]
    scope.journal.insert(*rows)
    return rows


def update(scope: Scope, row: TaskRow, fields: TaskFields, home: ListRow | None = None) -> bool:
    """Changes only the fields that were given; gives whether anything differed."""
    given = fields.model_fields_set
    columns: Json = {name: value for name, value in details_of(fields).items() if name in given}
    if home:
        columns["list_id"] = home.id
    if "title" in given:
        columns |= title_columns(fields.title)
    if given & {"due", "repeat"}:
        columns |= _changed_schedule(scope, row, fields)
    changed = scope.journal.update(row, **columns | _reminder_columns(scope, row, columns, home))
    if "done" in given and fields.done != row.done:
        (complete if fields.done else reopen)(scope, row)
        return True
    return changed


def complete(scope: Scope, row: TaskRow) -> None:
    """A repeating task stays open and moves to its next occurrence, if it has one."""
    if following := _next_to_do(row, scope.now):
        columns = due_columns(following, ZoneInfo(row.timezone))
    else:
        columns = _done_columns(scope, True)
    scope.journal.update(row, snoozed_until=None, **columns)


def snooze(scope: Scope, row: TaskRow, until: datetime) -> None:
    """A repeat's series, and the time of a task that rings ahead, stay as they are."""
    if row.due and (row.repeat or row.lead_minutes):
        scope.journal.update(row, snoozed_until=until.timestamp())
    else:
        update(scope, row, TaskFields(due=until.isoformat(timespec="seconds")))


def reopen(scope: Scope, row: TaskRow) -> None:
    scope.journal.update(row, **_done_columns(scope, False))


def delete(scope: Scope, row: TaskRow) -> None:
    scope.journal.update(row, deleted=True)


def _next_to_do(row: TaskRow, now: datetime) -> Due | None:
    if not (row.repeat and row.due):
        return None
    zone = ZoneInfo(row.timezone)
    anchor, due = parse_due(row.repeat_anchor or row.due, zone), parse_due(row.due, zone)
    now = now.astimezone(zone)
    following = dates.next_occurrence(row.repeat, anchor, due, now)
    # If this one was missed and the next has rung ahead since, that is the one that was done.
    is_over = isinstance(due, datetime) or due < now.date()
    if following and row.lead_minutes and row.due_epoch and is_over:
        has_rung = row.due_epoch < times.ring_time(row, following) <= now.timestamp()
        return dates.next_occurrence(row.repeat, anchor, following, now) if has_rung else following
    return following


def _reminder_columns(scope: Scope, row: TaskRow, columns: Json, home: ListRow | None) -> Json:
    """It rings whoever last set its time, or took it to a list that the setter is not on."""
    timing = columns.keys() & {"due", "repeat", "lead_minutes"}
    if any(columns[name] != getattr(row, name) for name in timing):
        lead = {"lead_minutes": None} if row.due and not columns.get("due", row.due) else {}
        return {"rings_for": scope.user.id, "snoozed_until": None, **lead}
    if home is None or home.id == row.list_id:
        return {}
    if row.rings_for and members.standing(scope, home, row.rings_for) != "member":
        return {"rings_for": scope.user.id}
    return {}


def title_columns(title: str) -> Json:
    stems = f" {' '.join(stems_of(title))} "
    return {"title": title, "title_hash": title_hash(title), "stems": stems}


def _done_columns(scope: Scope, done: bool) -> Json:
    return {"done": done, "done_at": scope.now.timestamp() if done else None}


def due_columns(due: Due | None, zone: ZoneInfo) -> Json:
    if due is None:
        return {"due": None, "due_epoch": None}
    if isinstance(due, datetime):
        return {"due": due.isoformat(timespec="seconds"), "due_epoch": float(int(due.timestamp()))}
    return {"due": due.isoformat(), "due_epoch": datetime.combine(due, time(), zone).timestamp()}


def _new_schedule(scope: Scope, due_text: str | None, repeat: str | None) -> Json:
    due = parse_due(due_text, scope.zone) if due_text else None
    if repeat:
        try:
            repeat = dates.check_repeat(repeat, due, scope.now)
        except ValueError as error:
            raise Invalid("error.in_field", field="repeat", cause=error) from None
        due = due or _first_occurrence(repeat, scope.now)
    columns = due_columns(due, scope.zone)
    anchor = columns["due"] if repeat else None
    return columns | {"repeat": repeat or None, "repeat_anchor": anchor, "timezone": scope.zone.key}


def _first_occurrence(repeat: str, now: datetime) -> Due | None:
    if "HOURLY" in repeat:
        return now.replace(second=0, microsecond=0)
    return dates.first_day(repeat, now)


def _changed_schedule(scope: Scope, row: TaskRow, fields: TaskFields) -> Json:
    due_text = fields.due if "due" in fields.model_fields_set else row.due
    if "repeat" in fields.model_fields_set:
        return _new_schedule(scope, due_text, fields.repeat)
    if not (due_text and row.due and row.repeat):
        return _new_schedule(scope, due_text, None)
    zone = ZoneInfo(row.timezone)
    due, was = parse_due(due_text, scope.zone), parse_due(row.due, scope.zone)
    columns = due_columns(due, zone)
    if due.toordinal() == was.toordinal():
        # A new time, or none, is for the whole series; a new day is for this occurrence alone.
        anchor = date.fromisoformat((row.repeat_anchor or row.due)[:10])
        if isinstance(due, datetime):
            anchor = datetime.combine(anchor, due.astimezone(zone).time(), zone)
        columns["repeat_anchor"] = due_columns(anchor, zone)["due"]
    return columns
