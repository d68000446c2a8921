"""Resolves a request's date phrases, and asks about those that can't be read."""

import re
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta

from tasktalk import languages
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import anchors
from tasktalk.expertise.task.models import plain
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services import dates
from tasktalk.services.dates import Due, Period, Schedule, UnreadableDate
from tasktalk.services.dates.recurrence.rule import Rule
from tasktalk.services.text.stems import vocabulary, words_of

_AS_THINGS_STAND = vocabulary("timing.as_things_stand")
_THE_DAY = vocabulary("timing.the_day")
_NO_DATE = vocabulary("timing.no_date")
_THIS_TIME = vocabulary("timing.this_time")
_FOLLOWING = re.compile(languages.any_of("timing.following"), re.IGNORECASE)
FOR_GOOD = re.compile(rf"(?i)\b{languages.any_of('timing.for_good')}\b")
_AN_EVENT = re.compile(languages.any_of("timing.an_event"), re.IGNORECASE)


def schedule(request: TaskRequest, turn: ActingTurn, current: Due | None = None) -> Schedule:
    said = set(words_of(request.when))
    if not request.when:
        return Schedule(current, None)
    if said <= _NO_DATE and said != {"time"}:
        return Schedule(None, None)
    when = FOR_GOOD.sub("", request.when) if current else request.when
    if (found := _read(when.strip() or request.when, request.anchor, turn, current)) is None:
        turn.need("when", plain("unreadable_date", f"{request.when} {request.anchor}".strip()))
    turn.note("resolved", "date read", words=request.when, due=str(found.due))
    return found


def series_moved(request: TaskRequest, repeat: str, due: Due) -> str | None:
    """The rule that falls on the new day, if the words move a repeat "from now on"."""
    if not FOR_GOOD.search(request.when):
        return None
    rule = Rule.parse(repeat)
    if rule.frequency == "WEEKLY" and len(rule.weekdays) == 1:
        return str(replace(rule, weekdays=((0, due.weekday()),)))
    if len(rule.month_days) == 1 and len(rule.months) <= 1:
        return str(replace(rule, month_days=(due.day,), months=(due.month,) * len(rule.months)))
    return None if rule.weekdays or rule.month_days else repeat


def take_aside(request: TaskRequest, turn: ActingTurn) -> str:
    """Takes out of `when` the words that are no date, such as "after church", and gives them."""
    when, anchor = request.when, request.anchor
    when = FOR_GOOD.sub("", when).strip() if request.action == "update" else when
    if not when or _read(when, anchor, turn, None) or _read(when, anchor, turn, turn.now):
        return ""
    if parted := dates.without_aside(f"{when} {anchor}".strip(), turn.now):
        turn.revise(request, when=parted[0], anchor="")
        return parted[1]
    whole = f"{when} {anchor}" if when.isascii() else f"{anchor} {when}"
    if request.action in ("add", "offer") and _AN_EVENT.search(when) and dates.names_no_date(when):
        turn.revise(request, when="", anchor="")
        return whole.strip()
    return ""


def _read(phrase: str, anchor: str, turn: ActingTurn, current: Due | None) -> Schedule | None:
    leaning = dates.leans_on(phrase, turn.now)
    if anchor or leaning == "day" or (leaning and current is None):
        found = _counted(phrase, anchor, turn, current)
        if found or anchor:
            return found
    with suppress(UnreadableDate):
        if current and dates.day_of(current) > turn.now.date() and _FOLLOWING.search(phrase):
            its_day = datetime.combine(dates.day_of(current), turn.now.timetz())
            return dates.resolve(_FOLLOWING.sub("", phrase), its_day, current)
        return dates.resolve(phrase, turn.now, current)
    parted = anchors.named_in(phrase)
    return parted and _counted(*parted, turn, current)


def _counted(phrase: str, anchor: str, turn: ActingTurn, current: Due | None) -> Schedule | None:
    """It takes the other task's day, and its time only if the words ask for that."""
    if (start := anchors.due_of(turn, anchor, besides=current)) is None:
        return None
    phrase = anchors.as_a_date(phrase)
    if dates.leans_on(phrase, turn.now) != "time":
        day = dates.day_of(start)
        start = datetime.combine(day, current.timetz()) if isinstance(current, datetime) else day
    with suppress(UnreadableDate):
        return dates.resolve(phrase, turn.now, start)
    return None


def lead_minutes(request: TaskRequest, turn: ActingTurn, due: Due | None) -> int | None:
    if not request.lead:
        return None
    if (lead := _lead(request.lead, turn, due)) is None:
        turn.need("lead", plain("unreadable_date", request.lead))
    if due is None or (lead.seconds and not isinstance(due, datetime)):
        turn.need("when", plain("ask_time_for_lead", request.lead))
    return lead // timedelta(minutes=1)


def _lead(phrase: str, turn: ActingTurn, due: Due | None) -> timedelta | None:
    with suppress(UnreadableDate):
        return dates.lead_time(phrase)
    with suppress(UnreadableDate):  # "the night before", "that morning"
        ring = dates.resolve(phrase, turn.now, due).due
        if isinstance(ring, datetime) and isinstance(due, datetime):
            return due - ring if ring < due else None
        if ring and due and dates.day_of(ring) <= dates.day_of(due):
            return dates.day_of(due) - dates.day_of(ring)
    return None


def period(request: TaskRequest, turn: ActingTurn) -> Period | None:
    """Where tasks are named as well, the names can do without a period that can't be read."""
    said = set(words_of(request.due))
    if request.action == "skip" and said <= _THIS_TIME:
        return None
    if said <= _AS_THINGS_STAND and (request.when or not request.anchor):
        return None
    if (found := _period(request, turn)) is None:
        references = map(read_reference, request.targets)
        if request.targets and not any(reference.every for reference in references):
            return None
        turn.need("due", plain("unreadable_date", f"{request.due} {request.anchor}".strip()))
    first, last = found.days
    turn.focus.day = first if first == last else None
    turn.note("resolved", "period read", words=request.due, start=str(found.start))
    return found


def _period(request: TaskRequest, turn: ActingTurn) -> Period | None:
    phrase, anchor = request.due, "" if request.when else request.anchor
    if not anchor and (parted := anchors.named_in(phrase)) and not dates.leans_on(phrase, turn.now):
        with suppress(UnreadableDate):
            return dates.period(phrase, turn.now)
        phrase, anchor = parted
    leans = anchor or dates.leans_on(phrase, turn.now)
    if start := anchors.due_of(turn, anchor) if leans else None:
        if found := anchors.around(start, phrase):
            return found
        phrase = anchors.as_a_date(phrase)
    elif anchor:  # "before my shift today" is not "before today"
        phrase = anchors.without_order(phrase)
    elif set(words_of(phrase)) <= _THE_DAY:
        phrase = "today"
    parted = dates.without_aside(request.due, turn.now)
    for words in (phrase, *(parted or ())[:1]):
        with suppress(UnreadableDate):
            return dates.period(words, turn.now, start and dates.day_of(start))
    return None
