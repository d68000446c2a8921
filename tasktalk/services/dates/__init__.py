"""Dates, times and repeats as people say them in English, Urdu and Roman Urdu.

`vocabulary` holds the spellings and `grammar` reads them. `days` and `times` put what was read on
the calendar and the clock for `schedule`, `repeats` and `periods`. `recurrence` runs repeat rules.
A phrase is read whole or not at all: anything left over raises `UnreadableDate`. `loose` helps
a caller with such phrases.
"""

from tasktalk.services.dates.finding import find_date
from tasktalk.services.dates.grammar.words import is_a_spelling
from tasktalk.services.dates.loose import (
    is_a_length,
    keeping_the_day,
    leans_on,
    names_a_repeat,
    names_no_date,
    without_aside,
)
from tasktalk.services.dates.periods import period, resumption
from tasktalk.services.dates.recurrence.tasks import (
    check_repeat,
    first_day,
    later_occurrences,
    next_occurrence,
)
from tasktalk.services.dates.repeats import names_an_end, with_end
from tasktalk.services.dates.schedule import lead_time, number, resolve, resolve_near
from tasktalk.services.dates.values import Due, Period, Schedule, UnreadableDate, day_of

__all__ = [
    "Due",
    "Period",
    "Schedule",
    "UnreadableDate",
    "check_repeat",
    "day_of",
    "find_date",
    "first_day",
    "is_a_length",
    "is_a_spelling",
    "keeping_the_day",
    "later_occurrences",
    "lead_time",
    "leans_on",
    "names_a_repeat",
    "names_an_end",
    "names_no_date",
    "next_occurrence",
    "number",
    "period",
    "resolve",
    "resolve_near",
    "resumption",
    "with_end",
    "without_aside",
]
