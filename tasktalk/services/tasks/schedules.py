"""A task's due date and repeat, as its columns hold them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from itertools import takewhile
from zoneinfo import ZoneInfo

from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.dates import Due
from tasktalk.services.dates.recurrence.exdates import is_left_out
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.reminders import times
from tasktalk.services.tasks.models import TaskFields, parse_due
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

_LOOK_BACK_DAYS = (2, 32, 400, 100_000)


@dataclass(frozen=True)
class Series:
    """A repeating task's occurrences, in the zone where it was set."""

    rule: str
    anchor: Due
    due: Due
    zone: ZoneInfo
    exdates: frozenset[str] = frozenset()

    @staticmethod
    def of(row: TaskRow) -> "Series | None":
        if not (row.repeat and row.due):
            return None
        zone = ZoneInfo(row.timezone)
        anchor = parse_due(row.repeat_anchor or row.due, zone)
        return Series(
            row.repeat, anchor, parse_due(row.due, zone), zone, frozenset(row.exdates or ())
        )

    def after(self, moment: datetime) -> Iterator[Due]:
        """Those after both the due date and that moment."""
        local = moment.astimezone(self.zone)
        later = dates.later_occurrences(self.rule, self.anchor, self.due, local)
        return (one for one in later if not is_left_out(one, self.exdates))

    def gap(self) -> timedelta:
        """Between the occurrence before the due date and the next, wherever this one was moved."""
        endless = replace(Rule.parse(self.rule), count=None, until=None)
        whole = replace(self, rule=str(endless), due=self.anchor)
        earlier = whole.last_before(self.start_of(self.due))
        start = self.start_of(earlier)
        return self.start_of(next(whole.after(start), earlier)) - start

    @property
    def is_daily_or_faster(self) -> bool:
        """Every weekday counts as daily."""
        rule = Rule.parse(self.rule)
        if rule.frequency == "HOURLY":
            return rule.interval <= 24
        days_a_week = len(rule.weekdays) or {"DAILY": 7}.get(rule.frequency, 1)
        return rule.frequency in ("DAILY", "WEEKLY") and rule.interval == 1 and days_a_week >= 5

    def start_of(self, due: Due) -> datetime:
        return due if isinstance(due, datetime) else datetime.combine(due, time(), self.zone)

    def last_before(self, end: datetime) -> Due:
        """At the earliest, the due date."""
        for days in _LOOK_BACK_DAYS:
            later = self.after(end - timedelta(days))
            if found := [*takewhile(lambda due: self.start_of(due) < end, later)]:
                return found[-1]
        return self.due


def following_columns(row: TaskRow, now: datetime, *, was_done: bool) -> Json | None:
    """What moves a repeat on to its next occurrence. None if it has no more."""
    if (series := Series.of(row)) is None:
        return None
    if was_done and row.repeat_from == "done":
        return _moved_on(row, series, _counted_from(series, now.astimezone(series.zone)))
    following = next(series.after(now), None)
    # If this one was missed and the next has rung ahead since, that is the one that was done.
    is_over = isinstance(series.due, datetime) or series.due < now.astimezone(series.zone).date()
    if following and row.lead_minutes and row.due_epoch and is_over:
        has_rung = row.due_epoch < times.ring_time(row, following) <= now.timestamp()
        following = next(replace(series, due=following).after(now), None) if has_rung else following
    return _moved_on(row, series, following)


def passed(was: Series | None, row: TaskRow) -> str:
    """The occurrence that a repeat has just moved on from: of several missed, the last."""
    now = Series.of(row)
    assert was and now
    is_counted = row.repeat_from == "done"
    return (was.due if is_counted else was.last_before(now.start_of(now.due))).isoformat()


def back_columns(row: TaskRow, due: str) -> Json:
    """What returns a repeat to an earlier due date."""
    zone = ZoneInfo(row.timezone)
    columns = due_columns(parse_due(due, zone), zone)
    if row.repeat and row.repeat_from == "done":
        rule = Rule.parse(row.repeat)
        rule = replace(rule, count=rule.count + 1) if rule.count else rule
        columns |= {"repeat_anchor": columns["due"], "repeat": str(rule)}
    return columns


def paused_columns(row: TaskRow, until: datetime) -> Json | None:
    """What moves a repeat to its first occurrence from then on. None if it has none."""
    if (series := Series.of(row)) is None:
        return None
    if series.start_of(series.due) >= until:
        return {}
    following = next(series.after(until - timedelta(seconds=1)), None)
    return due_columns(following, series.zone) if following else None


def _counted_from(series: Series, now: datetime) -> Due | None:
    start: Due = now.date()
    if isinstance(series.due, datetime):
        is_hourly = Rule.parse(series.rule).frequency == "HOURLY"
        clock = time(now.hour, now.minute) if is_hourly else series.due.time()
        start = datetime.combine(start, clock, series.zone)
    return dates.next_occurrence(series.rule, start, start, now)


def _moved_on(row: TaskRow, series: Series, following: Due | None) -> Json | None:
    if following is None:
        return None
    columns = due_columns(following, series.zone)
    if row.repeat_from == "done":  # its series begins afresh, with one turn fewer to go
        rule = Rule.parse(series.rule)
        rule = replace(rule, count=rule.count - 1) if rule.count else rule
        columns |= {"repeat_anchor": columns["due"], "repeat": str(rule)}
    return columns


def due_columns(due: Due | None, zone: ZoneInfo) -> Json:
    if due is None:
        return {"due": None, "due_epoch": None}
    if isinstance(due, datetime):
        return {"due": due.isoformat(timespec="seconds"), "due_epoch": float(int(due.timestamp()))}
    return {"due": due.isoformat(), "due_epoch": datetime.combine(due, time(), zone).timestamp()}


def new_columns(scope: Scope, due_text: str | None, repeat: str | None) -> Json:
    due = parse_due(due_text, scope.zone) if due_text else None
    if repeat:
        try:
            repeat = dates.check_repeat(repeat, due, scope.now)
        except ValueError as error:
            raise Invalid("error.in_field", field="repeat", cause=error) from None
        due = due or _first_occurrence(repeat, scope.now)
    columns = due_columns(due, scope.zone)
    anchor = columns["due"] if repeat else None
    series = {"repeat": repeat or None, "repeat_anchor": anchor, "exdates": None}
    return columns | series | {"timezone": scope.zone.key}


def _first_occurrence(repeat: str, now: datetime) -> Due | None:
    if "HOURLY" in repeat:
        return now.replace(second=0, microsecond=0)
    return dates.first_day(repeat, now)


def changed_columns(scope: Scope, row: TaskRow, fields: TaskFields) -> Json:
    due_text = fields.due if "due" in fields.model_fields_set else row.due
    if "repeat" in fields.model_fields_set:
        columns = new_columns(scope, due_text, fields.repeat)
        is_same_series = due_text == row.due and _only_ends_otherwise(row.repeat, columns["repeat"])
        return {"repeat": columns["repeat"]} if is_same_series else columns
    if not (due_text and row.due and row.repeat):
        return new_columns(scope, due_text, None)
    zone = ZoneInfo(row.timezone)
    due, was = parse_due(due_text, scope.zone), parse_due(row.due, scope.zone)
    columns = due_columns(due, zone)
    if row.repeat_from == "done":
        columns["repeat_anchor"] = columns["due"]
    elif due.toordinal() == was.toordinal():
        # A new time, or none, is for the whole series; a new day is for this occurrence alone.
        anchor = date.fromisoformat((row.repeat_anchor or row.due)[:10])
        if isinstance(due, datetime):
            anchor = datetime.combine(anchor, due.astimezone(zone).time(), zone)
        columns["repeat_anchor"] = due_columns(anchor, zone)["due"]
    return columns


def _only_ends_otherwise(old: str | None, new: str | None) -> bool:
    """Then the series keeps its anchor, even if this occurrence has been moved."""
    if not (old and new) or (rule := Rule.parse(new)).count:
        return False
    return replace(Rule.parse(old), count=None, until=rule.until) == rule
