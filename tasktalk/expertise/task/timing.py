"""Resolves a request's date phrases, and asks about those that can't be read."""

import re
from contextlib import suppress
from datetime import datetime, timedelta

from tasktalk import languages
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task.models import plain
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services import dates
from tasktalk.services.dates import Due, Period, Schedule, UnreadableDate
from tasktalk.services.tasks import matching, search
from tasktalk.services.text.stems import vocabulary, words_of

_AS_THINGS_STAND = vocabulary("timing.as_things_stand")
_THE_DAY = vocabulary("timing.the_day")
_COUNTED_FROM = [re.compile(one, re.I) for one in languages.phrases("timing.counted_from")]
_NO_DATE = vocabulary("timing.no_date")


def schedule(request: TaskRequest, turn: ActingTurn, current: Due | None = None) -> Schedule:
    said = set(words_of(request.when))
    if not request.when:
        found = Schedule(current, None)
    elif said <= _NO_DATE and said != {"time"}:
        found = Schedule(None, None)
    else:
        try:
            found = dates.resolve(request.when, turn.now, current)
        except UnreadableDate:
            if (counted := _from_another_task(request.when, turn)) is None:
                turn.need("when", plain("unreadable_date", request.when))
            found = counted
        turn.note("resolved", "date read", words=request.when, due=str(found.due))
    return found


def _from_another_task(phrase: str, turn: ActingTurn) -> Schedule | None:
    """For "a week before the party", and for "the night before" the task being talked about."""
    for found in filter(None, (pattern.fullmatch(phrase) for pattern in _COUNTED_FROM)):
        if read_reference(found["task"] or "it").kind == "words":
            match = matching.match(turn.scope, found["task"], search.Filter())
            rows = [] if match.weak else match.rows
        else:
            rows = search.by_ids(turn.scope, turn.before.focus.task_ids)
        dues = {due for row in rows if (due := search.due_of(turn.scope, row))}
        if len(dues) == 1:
            with suppress(UnreadableDate):
                return dates.resolve(found["shift"] + (found["time"] or ""), turn.now, dues.pop())
    return None


def lead_minutes(request: TaskRequest, turn: ActingTurn, due: Due | None) -> int | None:
    if not request.lead:
        return None
    try:
        lead = dates.lead_time(request.lead)
    except UnreadableDate:
        turn.need("lead", plain("unreadable_date", request.lead))
    if due is None or (lead.seconds and not isinstance(due, datetime)):
        turn.need("when", plain("ask_time_for_lead", request.lead))
    return lead // timedelta(minutes=1)


def period(request: TaskRequest, turn: ActingTurn) -> Period | None:
    """Where tasks are named as well, the names can do without a period that can't be read."""
    said = set(words_of(request.due))
    if said <= _AS_THINGS_STAND:
        return None
    try:
        found = dates.period("today" if said <= _THE_DAY else request.due, turn.now)
    except UnreadableDate:
        references = map(read_reference, request.targets)
        if request.targets and not any(reference.every for reference in references):
            return None
        turn.need("due", plain("unreadable_date", request.due))
    turn.note("resolved", "period read", words=request.due, start=str(found.start))
    return found
