"""Says who did what, and when."""

from dataclasses import replace

from tasktalk.expertise import which_list
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import people, timing
from tasktalk.expertise.task.models import about, deeds, in_period, plain
from tasktalk.expertise.task.selection import select
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services.dates import Period
from tasktalk.services.tasks import history, matching, search
from tasktalk.services.text.stems import stems_of, vocabulary, words_of

_BUYING = vocabulary("history.buying")


def read(request: TaskRequest, turn: ActingTurn) -> None:
    """About a named task with no period, only the last time counts."""
    period = timing.period(request, turn) or Period()
    where = history.Filter(period.start, period.end, by=people.one(request, turn))
    if request.list_name:
        where = replace(where, list_ids=(which_list.existing(turn, request.list_name).id,))
    elif not request.targets and not _BUYING.isdisjoint(words_of(request.verb)):
        shopping = (row.id for row in turn.scope.lists.values() if row.kind == "shopping")
        where = replace(where, list_ids=tuple(shopping) or None)
    named = [one for one in request.targets if read_reference(one).kind != "all"]
    for words in named or [""]:
        found = _about_task(turn, where, words, request.verb) if words else where
        is_latest = words and not request.due
        if not tell(turn, found, only_latest=bool(is_latest)):
            outcome = "no_history_then" if request.due else "no_history"
            turn.tell(in_period(plain(outcome), period))
            _tell_what_is_known(turn, found)


def tell(turn: ActingTurn, where: history.Filter, *, only_latest: bool = False) -> bool:
    """Gives whether there was anything to tell."""
    page = history.page(turn.scope, where, size=1 if only_latest else turn.page_size)
    if page.entries:
        count = history.count(turn.scope, where) if page.next and not only_latest else 0
        ids = dict.fromkeys(entry.task_id for entry in page.entries)
        if not (where.only_open and turn.focus.shown_ids):
            turn.talk_about(search.by_ids(turn.scope, ids), shown=True)
        turn.tell(deeds(turn.scope, "history", page.entries, count))
    return bool(page.entries)


def tell_of_repeats(turn: ActingTurn, where: search.Filter, period: Period) -> bool:
    list_ids = (where.list_id,) if where.list_id else None
    return tell(turn, history.Filter(period.start, period.end, list_ids=list_ids, only_open=True))


def _about_task(turn: ActingTurn, where: history.Filter, words: str, verb: str) -> history.Filter:
    """By its words where it can, which also finds a task that has been cleared since."""
    scope, anything = turn.scope, search.Filter(done=None)
    if read_reference(words).kind != "words":
        rows = select(TaskRequest(action="read", targets=[words]), turn).rows
        return replace(where, task_ids=tuple(row.id for row in rows))
    if matching.titled(scope, words, anything) or history.count(scope, history.Filter(title=words)):
        return replace(where, title=words)
    for phrase in dict.fromkeys((f"{verb} {words}".strip(), words)):
        stems = tuple(stems_of(phrase)[: matching.MAX_STEMS])
        whole_words = replace(anything, stems=tuple(f"{stem} " for stem in stems))
        if stems and (
            search.count(scope, whole_words) or history.count(scope, history.Filter(stems=stems))
        ):
            return replace(where, stems=stems)
    match = matching.match(scope, words, anything, every=True)
    return replace(where, task_ids=() if match.weak else tuple(row.id for row in match.rows))


def _tell_what_is_known(turn: ActingTurn, where: history.Filter) -> None:
    """The last time that anyone did the task, or else how it stands."""
    ever = history.Filter(title=where.title, stems=where.stems, task_ids=where.task_ids)
    if ever == history.Filter() or tell(turn, ever, only_latest=True):
        return
    stored = search.Filter(done=None, ids=where.task_ids, stems=where.stems)
    titled = matching.titled(turn.scope, where.title, stored) if where.title else None
    if rows := (search.find_rows(turn.scope, stored, limit=1) if titled is None else titled[:1]):
        turn.talk_about(rows)
        turn.tell(about(turn.scope, "already_done" if rows[0].done else "described", rows))
