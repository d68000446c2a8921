"""Reads, searches and counts tasks."""

from dataclasses import replace
from typing import get_args

from tasktalk.expertise import which_list, which_person
from tasktalk.expertise.base import Result
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import agenda, history, people, timing, titles
from tasktalk.expertise.task.models import AisleResult, about, in_period, plain
from tasktalk.expertise.task.selection import select
from tasktalk.expertise.turn import MAX_ITEMS, ActingTurn
from tasktalk.services.shopping import aisles
from tasktalk.services.tasks import lists, matching, members, search, steps
from tasktalk.services.tasks.models import Aisle
from tasktalk.services.tasks.search import Filter
from tasktalk.storage.tables import ListRow, TaskRow, UserRow

MAX_UNSORTED = 8
"""A longer shopping list is read by aisle."""


def read(request: TaskRequest, turn: ActingTurn) -> None:
    if request.state and request.person:
        history.read(request, turn)
        return
    request.targets = request.targets or [*filter(None, [request.parent])]
    where = _filter(request, turn)
    kinds = {read_reference(phrase).kind for phrase in request.targets}
    if "words" in kinds:
        _search(request, turn, where)
    elif kinds - {"all"} and turn.focus.task_ids and not where.period:
        _describe(request, turn, select(request, turn).rows)
    elif _is_narrowed(where):
        _read_filtered(request, turn, where)
    else:
        _read_list(request, turn, _home(turn, where))


def count(request: TaskRequest, turn: ActingTurn) -> None:
    where = _filter(request, turn)
    if request.targets and read_reference(request.targets[0]).kind == "words":
        _search(request, turn, where)
    elif _is_narrowed(where):
        outcome = "count_done" if where.done else "count_due" if where.period else "count_open"
        period = agenda.period_of(turn, where)
        size = (
            len(agenda.everything(turn, where, period))
            if period
            else search.count(turn.scope, where)
        )
        is_overdue = where.period and where.period.overdue and not where.done
        counted = plain("count_overdue" if is_overdue else outcome, request.due, count=size)
        turn.tell(in_period(counted, where.period))
    else:
        home = _home(turn, where)
        turn.focus.list_id = home.id
        open_count = search.count(turn.scope, Filter(list_id=home.id))
        turn.tell(plain("count_on_list", count=open_count, list_name=home.name))
        _tell_of_other_lists(turn, home)


def progress(request: TaskRequest, turn: ActingTurn) -> None:
    where = _filter(request, turn)
    done, left = (search.count(turn.scope, replace(where, done=state)) for state in (True, False))
    name = turn.scope.lists[where.list_id].name if where.list_id else ""
    outcome = "progress_on_list" if name else "progress"
    turn.tell(plain(outcome, count=done, total=done + left, list_name=name))


def _filter(request: TaskRequest, turn: ActingTurn) -> Filter:
    if _is_a_label(turn, request.list_name):
        turn.revise(request, labels=[request.list_name], list_name="")
    if not request.person and _is_a_members(turn, request.list_name):
        turn.revise(request, person=request.list_name, list_name="")
    home = which_list.existing(turn, request.list_name) if request.list_name else None
    period = timing.period(request, turn)
    if home:
        turn.focus.list_id = home.id
    is_of_every_list = (period or request.person or request.labels) and (
        not home or home.is_default
    )
    return Filter(
        list_id=home.id if home and not is_of_every_list else None,
        done=request.state == "done",
        period=period,
        priority=request.priority,
        assignee=people.one(request, turn),
        labels=tuple(titles.checked_labels(turn, request.labels)),
    )


def _is_a_label(turn: ActingTurn, name: str) -> bool:
    if not name or lists.named(turn.scope, name):
        return False
    return bool(search.count(turn.scope, Filter(labels=(name,))))


def _is_a_members(turn: ActingTurn, name: str) -> bool:
    """As in "Sam's list", where no list has such a name."""
    if not name or lists.named_loosely(turn.scope, name):
        return False
    return bool(which_person.fitted(name, members.housemates(turn.scope)))


def _is_narrowed(where: Filter) -> bool:
    return where != Filter(list_id=where.list_id)


def _home(turn: ActingTurn, where: Filter) -> ListRow:
    return turn.scope.lists[where.list_id] if where.list_id else which_list.my_list(turn)


def _read_list(request: TaskRequest, turn: ActingTurn, home: ListRow) -> None:
    if not _show_page(request, turn, "listed", Filter(list_id=home.id)):
        turn.talk_about([], shown=True)
        turn.tell(plain("list_empty", list_name=home.name))
    turn.focus.list_id = home.id
    if turn.focus.next_page is None:
        _tell_of_other_lists(turn, home)


def _read_filtered(request: TaskRequest, turn: ActingTurn, where: Filter) -> None:
    kind, period = _kind_of(where), agenda.period_of(turn, where)
    turn.talk_about([], shown=True)
    is_any = (
        agenda.show(request, turn, where, period)
        if period
        else _show_page(request, turn, kind, where)
    )
    is_first_page = not (request.seen or request.after)
    if where.done and where.period and is_first_page:  # a repeat that was done is open again
        is_any |= history.tell_of_repeats(turn, where, where.period)
    if is_any:
        turn.focus.list_id = where.list_id
    else:
        is_plain = where == Filter(period=where.period)
        outcome = "none_like_that_due" if kind == "due" and not is_plain else f"none_{kind}"
        turn.tell(in_period(plain(outcome), where.period))
    if kind == "due" and is_first_page and not agenda.show_overdue(turn, where) and not is_any:
        _read_undated(request, turn, where)


def _kind_of(where: Filter) -> str:
    if where.done:
        return "finished"
    if where.period:
        return "overdue" if where.period.overdue else "due"
    return "by_priority" if where == Filter(where.list_id, priority=where.priority) else "like_that"


def _read_undated(request: TaskRequest, turn: ActingTurn, where: Filter) -> None:
    """Whoever asks what to do today still wants to hear what has no date."""
    period = where.period
    if not period or period.timed or period.repeating or where.assignee or where.labels:
        return
    is_now = period.upcoming or period.holds(turn.now)
    home = turn.scope.lists.get(where.list_id or 0, turn.scope.default_list)
    if (is_now or request.list_name) and search.count(turn.scope, Filter(list_id=home.id)):
        turn.revise(request, list_name=home.name, due="", targets=[], priority=None)
        _read_list(request, turn, home)


def _search(request: TaskRequest, turn: ActingTurn, where: Filter) -> None:
    found: dict[int, TaskRow] = {}
    guesses: dict[int, TaskRow] = {}
    within = where
    if period := agenda.period_of(turn, where):
        ids = {one.row.id for one in agenda.everything(turn, where, period)}
        within = replace(where, period=None, assignee=None, ids=tuple(ids))
    for phrase in request.targets:
        reference = read_reference(phrase)
        if reference.kind != "words":
            continue
        match = matching.match(turn.scope, reference.words, within, every=True)
        if match.where and len(match.rows) == matching.MAX_MATCHES:
            _show_page(request, turn, "found", match.where)
            return
        if match.rows and not match.weak:
            found |= {row.id: row for row in match.rows}
            continue
        turn.focus.unmatched.append(phrase)
        guesses |= {row.id: row for row in _guesses(request, turn, reference.words, where, match)}
    if found:
        _describe(request, turn, list(found.values()))
        homes = {row.list_id for row in found.values()}
        if len(homes) == 1 and aisles.is_shopping(turn.scope, home_id := homes.pop()):
            turn.focus.list_id = home_id
    if missing := turn.focus.unmatched:
        home = turn.scope.lists.get(where.list_id or 0)
        outcome = "not_then" if where.period else "not_on_list" if home else "not_found"
        turn.tell(plain(outcome, *missing, list_name=home.name if home else ""))
    if nearby := [row for row in guesses.values() if row.id not in found][: turn.page_size]:
        turn.tell(about(turn.scope, "nearest", nearby))
    if not found:
        turn.talk_about(nearby, shown=True)


def _guesses(
    request: TaskRequest, turn: ActingTurn, words: str, where: Filter, match: matching.Match
) -> list[TaskRow]:
    """What may be meant: on any list or day, finished, or in other words."""
    for wider in (Filter(), Filter(done=True)):
        elsewhere = matching.match(turn.scope, words, wider, every=True)
        if elsewhere.rows and not elsewhere.weak:
            return elsewhere.rows
    return (
        match.rows
        or matching.by_meaning(turn.scope, words, where, turn.meanings, request.targets).rows
    )


def _describe(request: TaskRequest, turn: ActingTurn, rows: list[TaskRow]) -> None:
    if len(rows) > 1:
        _show_page(request, turn, "found", Filter(done=None, ids=tuple(row.id for row in rows)))
        return
    turn.talk_about(rows)
    turn.tell(about(turn.scope, "already_done" if rows[0].done else "described", rows))
    _tell_who_added(turn, rows[0])
    if open_steps := [row for row in steps.below(turn.scope, rows) if not row.done]:
        turn.tell(about(turn.scope, "steps", open_steps))
    if rows[0].notes:
        turn.tell(about(turn.scope, "notes", rows))


def _tell_who_added(turn: ActingTurn, row: TaskRow) -> None:
    others = members.others_on(turn.scope, turn.scope.lists[row.list_id])
    if row.added_by == turn.scope.user.id:
        if others:
            turn.tell(Result(outcome="sharing.added_by_you"))
    elif author := turn.scope.session.get(UserRow, row.added_by):
        turn.tell(which_list.ListResult(outcome="sharing.added_by", words=[author.called]))


def _show_page(request: TaskRequest, turn: ActingTurn, outcome: str, where: Filter) -> bool:
    """Gives whether any task fits. Pages go by what was seen, as ticking one off moves the rest."""
    seen = set(request.seen)
    is_shopping = outcome == "listed" and aisles.is_shopping(turn.scope, where.list_id or 0)
    limit = len(seen) + (MAX_ITEMS if is_shopping else turn.page_size)
    rows = search.find_rows(turn.scope, where, limit=limit)
    if by_aisle := is_shopping and len(rows) > MAX_UNSORTED:
        aisle_of = aisles.of(turn.scope, rows)
        rows.sort(key=lambda row: get_args(Aisle).index(aisle_of[row.id]))
    page = [row for row in rows if row.id not in seen][: turn.page_size]
    page = page if by_aisle else steps.nested(page)
    if not page and seen:
        turn.stop(plain("no_more"))
    if not page:
        return False
    total = search.count(turn.scope, where) if len(rows) >= turn.page_size else len(rows)
    turn.talk_about(page, shown=True)
    result = about(turn.scope, "continued" if seen else outcome, page, count=total)
    if where.period:
        result = in_period(result, where.period)
    turn.tell(AisleResult(**dict(result)) if by_aisle else result)
    if left := total - len(page) - sum(row.id in seen for row in rows):
        turn.focus.next_page = turn.call.amended(seen=[*request.seen, *(row.id for row in page)])
        turn.tell(plain("more", count=left))
    return True


def _tell_of_other_lists(turn: ActingTurn, home: ListRow) -> None:
    if home.is_default and len(turn.scope.lists) > 1:
        counts = search.open_counts(turn.scope)
        if elsewhere := sum(counts.values()) - counts.get(home.id, 0):
            turn.tell(plain("elsewhere", count=elsewhere))
