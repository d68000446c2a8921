"""Applies what iCalendar says of single occurrences: EXDATE, and RECURRENCE-ID."""

from collections.abc import Sequence
from datetime import datetime

from tasktalk.services import dates
from tasktalk.services.dates import Due, day_of
from tasktalk.services.dates.recurrence.exdates import MAX_EXDATES, as_exdates, is_left_out
from tasktalk.transfer.formats.written_dates import instant
from tasktalk.transfer.records import Item


def leave_out(item: Item, start: Due | None, named: Sequence[Due], now: datetime) -> bool:
    """Moves the task past those that its series begins with, and has it pass over the rest.

    They name occurrences of the start, which the due date follows. Says whether all are honoured.
    """
    if not (item.repeat and (first := item.due)):
        return False
    try:
        dues = [_as_due(one, start or first, first) for one in named]
        every = frozenset(text for one in dues for text in as_exdates(item.repeat, [one]) or ())
        since = instant(first, now.tzinfo) or now
        later = dates.later_occurrences(item.repeat, first, first, since)
        due = first if not is_left_out(first, every) else None
        due = due or next((one for one in later if not is_left_out(one, every)), None)
    except (ValueError, OverflowError):  # the rule is reported where it is checked
        return False
    if due is None:
        item.done = True
    elif not item.done:
        item.repeat_anchor, item.due = first, due
        ahead = [one for one in dues if day_of(one) >= day_of(due)]
        item.exdates = as_exdates(item.repeat, ahead)
        return len(ahead) <= MAX_EXDATES
    return True


def _as_due(named: Due, start: Due, due: Due) -> Due:
    if isinstance(named, datetime) and isinstance(start, datetime) and isinstance(due, datetime):
        return named.astimezone(due.tzinfo) + (due - start)
    return day_of(named) + (day_of(due) - day_of(start))
