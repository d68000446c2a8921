"""Occurrences that are left out of a series, as iCalendar's EXDATE leaves them out."""

from collections.abc import Collection, Iterable
from datetime import UTC, datetime

from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.dates.values import Due, day_of

MAX_EXDATES = 1_000


def as_exdates(rule: str, left_out: Iterable[Due]) -> list[str] | None:
    """Days where they are enough, so that they hold if the series' time is changed."""
    parsed = Rule.parse(rule)
    is_often = parsed.frequency == "HOURLY" or len(parsed.times_of_day) > 1
    texts = {_instant(one) if is_often else day_of(one).isoformat() for one in left_out}
    return sorted(texts)[:MAX_EXDATES] or None


def is_left_out(due: Due, exdates: Collection[str] | None) -> bool:
    return bool(exdates and (day_of(due).isoformat() in exdates or _instant(due) in exdates))


def _instant(due: Due) -> str:
    return (due.astimezone(UTC) if isinstance(due, datetime) else due).isoformat()
