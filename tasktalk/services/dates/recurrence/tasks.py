"""Repeat rules as tasks use them: with due dates that are days or instants."""

from collections.abc import Iterator
from datetime import UTC, datetime, time, timedelta, tzinfo
from functools import lru_cache
from itertools import chain, islice, takewhile

from tasktalk.errors import BadValue
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.dates.recurrence.series import occurrences
from tasktalk.services.dates.values import Due, day_of

_LARGEST_CLOCK_CHANGE = timedelta(hours=2)
_STEPS = {"HOURLY": timedelta(hours=1), "DAILY": timedelta(days=1), "WEEKLY": timedelta(weeks=1)}


def check_repeat(rule: str, due: Due | None, now: datetime) -> str:
    """The rule in its usual spelling. Raises ValueError if it is malformed or never comes round."""
    parsed = Rule.parse(rule)
    anchor = now.date() if due is None else due
    start = _wall(anchor, now.tzinfo)
    first = next(occurrences(parsed, start, start), None)
    if first is None:
        raise BadValue("error.repeat_has_no_occurrence")
    is_ahead = start.date() >= now.date() and not _is_over(parsed, first, now)
    if not is_ahead and _first_after(parsed, anchor, anchor, now) is None:
        raise BadValue("error.repeat_has_ended")
    return str(parsed)


def first_day(rule: str, now: datetime) -> Due | None:
    """The first day from today on that the rule chooses."""
    start = _wall(now.date(), now.tzinfo)
    first = next(occurrences(Rule.parse(rule), start, start), None)
    return first.date() if first else None


def next_occurrence(rule: str, anchor: Due, due: Due, now: datetime) -> Due | None:
    """The first occurrence after both `due` and `now` of the series that began at `anchor`."""
    return _first_after(Rule.parse(rule), anchor, due, now)


def later_occurrences(rule: str, anchor: Due, due: Due, now: datetime) -> Iterator[Due]:
    """`next_occurrence`, and each one after it."""
    return _all_after(Rule.parse(rule), anchor, due, now)


def _first_after(rule: Rule, anchor: Due, due: Due, now: datetime) -> Due | None:
    return next(_all_after(rule, anchor, due, now), None)


def _all_after(rule: Rule, anchor: Due, due: Due, now: datetime) -> Iterator[Due]:
    zone = now.tzinfo
    is_timed = isinstance(anchor, datetime)
    due_wall, now_wall = _wall(due, zone), _wall(now, zone)
    if not (is_timed and isinstance(due, datetime)):
        due_wall = datetime.combine(due_wall, time.max)
    if not is_timed:
        now_wall = datetime.combine(now_wall, time.max)
    passed = max(due_wall, now_wall)
    passed_secs = max(
        due.timestamp() if isinstance(due, datetime) else _instant(due_wall, zone).timestamp(),
        now.timestamp(),
    )
    for moment in _series(rule, _wall(anchor, zone), passed - _LARGEST_CLOCK_CHANGE):
        if _is_over(rule, moment, now):
            return
        if not is_timed and moment > passed:
            passed = datetime.combine(moment, time.max)
            yield day_of(moment)
        if is_timed and (instant := _instant(moment, zone)).timestamp() > passed_secs:
            passed_secs = instant.timestamp()
            yield instant


def _series(rule: Rule, anchor: datetime, since: datetime) -> Iterator[datetime]:
    """The anchor is the first occurrence even if the rule would not have chosen it."""
    later = (moment for moment in occurrences(rule, anchor, since) if moment > anchor)
    series = chain([anchor] if anchor >= since else [], later)
    return takewhile(lambda moment: _is_within_count(rule, anchor, moment), series)


def _is_within_count(rule: Rule, anchor: datetime, moment: datetime) -> bool:
    if rule.count is None:
        return True
    # Most series are far from their end, which shows without walking them from the start.
    is_plain = rule == Rule(rule.frequency, rule.interval, count=rule.count)
    if is_plain and rule.frequency in _STEPS:
        return (moment - anchor) // (_STEPS[rule.frequency] * rule.interval) < rule.count
    most_a_day = (24 if rule.frequency == "HOURLY" else len(rule.hours) or 1) * (
        len(rule.minutes) or 1
    )
    is_far_from_end = ((moment - anchor).days + 2) * most_a_day < rule.count
    return is_far_from_end or moment <= _last_counted(rule, anchor)


@lru_cache(maxsize=1024)
def _last_counted(rule: Rule, anchor: datetime) -> datetime:
    later = (moment for moment in occurrences(rule, anchor, anchor) if moment > anchor)
    return max(islice(chain([anchor], later), rule.count))


def _is_over(rule: Rule, moment: datetime, now: datetime) -> bool:
    """Whether a moment comes after the rule's UNTIL."""
    if not isinstance(rule.until, datetime):
        return rule.until is not None and moment.date() > rule.until
    return (moment.replace(tzinfo=now.tzinfo) if rule.until.tzinfo else moment) > rule.until


def _wall(due: Due, zone: tzinfo | None) -> datetime:
    if isinstance(due, datetime):
        return due.astimezone(zone).replace(tzinfo=None, microsecond=0, fold=0)
    return datetime.combine(due, time.min)


def _instant(wall: datetime, zone: tzinfo | None) -> datetime:
    return wall.replace(tzinfo=zone).astimezone(UTC).astimezone(zone)
