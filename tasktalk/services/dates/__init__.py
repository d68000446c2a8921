"""Dates, times and repeats as people say them in English, Urdu and Roman Urdu.

`vocabulary` holds the spellings and `grammar` reads them. `days` and `times` put what was read on
the calendar and the clock for `schedule`, `repeats` and `periods`. `recurrence` runs repeat rules.
A phrase is read whole or not at all: anything left over raises `UnreadableDate`.
"""

from tasktalk.services.dates.periods import period, resumption
from tasktalk.services.dates.recurrence.tasks import (
    check_repeat,
    first_day,
    later_occurrences,
    next_occurrence,
)
from tasktalk.services.dates.repeats import names_an_end, with_end
from tasktalk.services.dates.schedule import lead_time, number, resolve, resolve_near
from tasktalk.services.dates.values import Due, Period, Schedule, UnreadableDate

__all__ = [
    "Due",
    "Period",
    "Schedule",
    "UnreadableDate",
    "check_repeat",
    "first_day",
    "later_occurrences",
    "lead_time",
    "names_an_end",
    "next_occurrence",
    "number",
    "period",
    "resolve",
    "resolve_near",
    "resumption",
    "with_end",
]
