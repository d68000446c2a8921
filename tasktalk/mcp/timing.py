"""Reads the dates that a model gives, as ISO 8601 or in the person's words."""

import re
from datetime import datetime

from tasktalk.errors import Invalid
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.dates import Due, Period, UnreadableDate

_ISO = re.compile(r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d[\d:.+Z-]*)?")


def due_fields(text: str, now: datetime, current: Due | None = None) -> Json:
    """A task's `due`, and its `repeat` if the words name one."""
    if _ISO.fullmatch(text):
        return {"due": text}
    try:
        schedule = dates.resolve(text, now, current)
    except UnreadableDate as error:
        examples = '2027-03-05, 2027-03-05T17:00 or "Friday at 5pm"'
        raise Invalid("error.unreadable_due", cause=error, examples=examples) from None
    due = {"due": schedule.due.isoformat() if schedule.due else None}
    due |= {"repeat": schedule.repeat} if schedule.repeat else {}
    return due | {"repeat_from": "done"} if schedule.from_done else due


def period(text: str, now: datetime) -> Period:
    try:
        return dates.period(text, now)
    except UnreadableDate as error:
        examples = '2027-03-05, "2027-03-01 to 2027-03-07", "this week" or "overdue"'
        raise Invalid("error.unreadable_when", cause=error, examples=examples) from None
