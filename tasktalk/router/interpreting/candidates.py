"""Chooses a candidate reading whose people, tasks, lists and dates all exist."""

from collections.abc import Iterable

from tasktalk.expertise import which_person
from tasktalk.expertise.references import points_at_a_list, read_reference
from tasktalk.expertise.requests import ListRequest, TaskRequest
from tasktalk.router.interpreting.situation import Situation
from tasktalk.services import dates
from tasktalk.services.tasks import lists, matching, members, search
from tasktalk.services.text.stems import GLUE, vocabulary, words_of
from tasktalk.sessions.state import ExpertCall
from tasktalk.storage.tables import TaskRow

MAX_NAME_WORDS = 2
"""Of a label or a timer."""
_DOING = vocabulary("history.buying") | vocabulary("history.doing")


def first_that_fits(now: Situation, candidates: Iterable[ExpertCall]) -> ExpertCall | None:
    for call in candidates:
        task, whole = TaskRequest.of(call), ListRequest.of(call)
        if (task and _fits_task(now, task)) or (whole and _fits_list(now, whole)):
            return call
    return None


def _fits_list(now: Situation, request: ListRequest) -> bool:
    source = lists.named_as_spoken(now.scope, request.list_name)
    if request.action == "add_to":  # "add gifts to my tasks" may well mean a task called that
        is_plain = source and not source.is_default and len(words_of(request.list_name)) > 1
        return bool(is_plain and lists.named(now.scope, request.to_list) not in (None, source))
    is_meant = now.focus.list_id and ("list" in request.list_name or len(now.focus.task_ids) != 1)
    return bool(source or (points_at_a_list(request.list_name) and is_meant))


def _fits_task(now: Situation, request: TaskRequest) -> bool:
    if not (_are_members(now, request) and _are_dates(now, request)):
        return False
    if request.verb and not set(words_of(request.verb)) <= _DOING:
        return False
    names = [*request.labels, *(request.titles if request.action == "timer" else ())]
    if any(len(words) > MAX_NAME_WORDS or GLUE & {*words} for words in map(words_of, names)):
        return False
    if request.parent and not _tasks(now, request.parent):
        return False
    if request.action in ("time_left", "delete"):
        return any(row.is_timer for row in _tasks(now, " ".join(request.targets) or "timer"))
    if request.action in ("add", "read", "timer", "history") and not request.targets:
        return True
    rows = _tasks(
        now, " ".join(request.targets) or "it", done=None if request.action == "history" else False
    )
    is_of_a_repeat = request.action in ("skip", "pause") or request.until
    return any(row.repeat or not is_of_a_repeat for row in rows)


def _are_members(now: Situation, request: TaskRequest) -> bool:
    """A reminder "for me" is the tagger's to read."""
    housemates = members.housemates(now.scope)
    names = request.rota or which_person.names_in(request.person, housemates)
    others = [name for name in names if not which_person.is_oneself(name)]
    if names and not others:
        return request.action == "history" or (
            request.action == "read" and request.person.lower() == "mine"
        )
    return all(which_person.fitted(name, housemates) for name in others)


def _are_dates(now: Situation, request: TaskRequest) -> bool:
    try:
        if request.due:
            dates.period(request.due, now.scope.now)
        if request.until:
            dates.resolve(request.until, now.scope.now)
        if request.action == "timer":
            dates.lead_time(request.when)
    except dates.UnreadableDate:
        return False
    return True


def _tasks(now: Situation, words: str, done: bool | None = False) -> list[TaskRow]:
    if read_reference(words).kind != "words":
        return now.tasks_in_focus
    found = matching.match(now.scope, words, search.Filter(done=done))
    return [] if found.weak else found.rows
