"""iCalendar's EXDATE. A repeat here has no exceptions, but its task can begin after them."""

from collections.abc import Sequence
from datetime import date, datetime

from tasktalk.services import dates
from tasktalk.services.dates import Due
from tasktalk.transfer.formats.written_dates import instant
from tasktalk.transfer.records import Item

_MOST_SKIPPED = 400


def honour(item: Item, start: Due | None, excluded: Sequence[Due | None], now: datetime) -> bool:
    """Moves the task past those that its series begins with. Says whether none is left ahead.

    They name occurrences of the start, which the due date follows. None is one that can't be read.
    """
    if not (item.repeat and item.due):
        return False
    first = start or item.due
    zone = first.tzinfo if isinstance(first, datetime) else now.tzinfo
    known = {each if isinstance(first, datetime) else _day(each) for each in excluded if each}
    try:
        kept = _first_kept(item.repeat, first, known, now)
        if kept is None:
            return False
        if kept != first and not item.done:
            is_alike = type(first) is type(item.due)
            shift = kept - first if is_alike else _day(kept) - _day(first)
            item.repeat_anchor, item.due = item.due, item.due + shift
    except (ValueError, OverflowError):  # the rule is reported where it is checked
        return False
    reached = instant(kept, zone) or now
    return None not in excluded and all((instant(each, zone) or now) < reached for each in known)


def _first_kept(rule: str, first: Due, excluded: set[Due], now: datetime) -> Due | None:
    due: Due | None = first
    for _ in range(_MOST_SKIPPED):
        if due is None or not {due, _day(due)} & excluded:
            return due
        due = dates.next_occurrence(rule, first, due, instant(due, now.tzinfo) or now)
    return None


def _day(due: Due) -> date:
    return due.date() if isinstance(due, datetime) else due
