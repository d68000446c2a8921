"""Resolves which existing tasks a change is about, and asks where that is unclear."""

from dataclasses import dataclass, field, replace
from typing import NoReturn

from tasktalk.errors import Invalid
from tasktalk.expertise import which_list
from tasktalk.expertise.references import Reference, read_reference
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import people, timing, titles
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.turn import MAX_ITEMS, ActingTurn
from tasktalk.services.shopping import amounts
from tasktalk.services.tasks import matching, search, steps
from tasktalk.services.tasks.search import Filter
from tasktalk.services.text.fuzzy import is_same_deed
from tasktalk.services.text.stems import stems_of, telling_words
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import TaskRow

MAX_OPTIONS = 8
_OF_REPEATS = ("skip", "pause")


@dataclass
class Selection:
    rows: list[TaskRow] = field(default_factory=list)
    ask_first: bool = False
    """It is "all" of something, or a guess."""
    off_period: bool = False
    """The named tasks are not due when the person said."""


def select(request: TaskRequest, turn: ActingTurn) -> Selection:
    """Finds the tasks to act on. If there are none, it says so and ends the call."""
    if turn.call.named is not None:
        rows = search.by_ids(turn.scope, turn.call.named)
        if not rows:
            turn.stop(plain("gone"))
        return Selection(rows, ask_first=True)

    if not request.targets and which_list.is_a_task_instead(turn, request.list_name):
        request.targets, request.list_name, turn.call.unsure = [request.list_name], "", True
    selector = _Selector(request, turn)
    selection = selector.select()
    if request.keep:
        selection.rows, _ = without(turn.scope, selection.rows, request.keep)
        selection.ask_first = True
    if selector.unmatched:
        turn.tell(plain("no_match", *selector.unmatched))
        turn.focus.unmatched = selector.unmatched
    if not selection.rows:
        turn.talk_about([])
        turn.stop(None if selector.unmatched else plain("none_to_change"))
    if len(selection.rows) > turn.items_left:
        turn.tell(plain("only_some", count=MAX_ITEMS))
        selection.rows = selection.rows[: turn.items_left]
    turn.items_left -= len(selection.rows)
    if not selection.rows:
        turn.stop(None)
    selection.ask_first |= turn.call.unsure
    turn.talk_about(selection.rows)
    return selection


def one_task(turn: ActingTurn, argument: str, words: str) -> TaskRow:
    """The task that another argument names, such as a step's parent."""
    if read_reference(words).kind != "words" and not (turn.focus.task_ids or turn.focus.shown_ids):
        turn.need(argument, plain("ask_target"))
    selection = _Selector(TaskRequest(action="update", targets=[words]), turn).select()
    if len(selection.rows) != 1:
        turn.stop(plain("no_match", words))
    return selection.rows[0]


def among(scope: Scope, rows: list[TaskRow], phrase: str) -> list[TaskRow]:
    """Those of `rows` that the phrase surely means."""
    reference = read_reference(phrase)
    if reference.kind == "places":
        numbers = {word for word in telling_words(phrase) if word[0].isdigit()}
        return _at(rows, reference.places) or [
            row for row in rows if numbers & {*row.stems.split()}
        ]
    if reference.kind != "words":
        return rows if reference.kind in ("many", "all") else []
    where = Filter(done=None, ids=tuple(row.id for row in rows))
    found = matching.match(scope, reference.words, where, every=reference.every)
    return [] if found.weak else found.rows


def without(scope: Scope, rows: list[TaskRow], keep: list[str]) -> tuple[list[TaskRow], bool]:
    """Also gives whether every phrase in `keep` was found."""
    kept = [among(scope, rows, phrase) for phrase in keep]
    kept_ids = {row.id for found in kept for row in found}
    return [row for row in rows if row.id not in kept_ids], all(kept)


class _Selector:
    def __init__(self, request: TaskRequest, turn: ActingTurn) -> None:
        self._request = request
        self._turn = turn
        self._scope = turn.scope
        self._selection = Selection()
        self.unmatched: list[str] = []
        home = which_list.existing(turn, request.list_name) if request.list_name else None
        if home:
            turn.focus.list_id = home.id
        is_an_update = request.action in ("update", "move")
        self._where = Filter(
            list_id=home.id if home else None,
            done=request.action == "reopen" or request.state == "done",
            period=timing.period(request, turn),
            priority=None if is_an_update else request.priority,
            labels=() if is_an_update else tuple(titles.checked_labels(turn, request.labels)),
        )
        where = self._where
        self._is_filtered = bool(where.period or where.priority or where.labels or request.state)

    def select(self) -> Selection:
        found: dict[int, TaskRow] = {}
        for phrase in self._request.targets or [""]:
            found |= {row.id: row for row in self._resolve(phrase)}
        self._selection.rows = list(found.values())
        return self._selection

    def _resolve(self, phrase: str) -> list[TaskRow]:
        if phrase in self._turn.call.chosen:
            return search.by_ids(self._scope, self._turn.call.chosen[phrase])
        reference = read_reference(phrase) if phrase else Reference("one")
        if reference.kind == "places" and self._is_in_a_title(phrase, reference):
            reference = Reference("words", words=phrase)
        self._selection.ask_first |= reference.every
        if reference.kind == "words":
            return self._by_words(phrase, reference)
        if reference.kind == "all" or (not phrase and (self._is_filtered or self._request.keep)):
            return self._everything()
        rows = self._pointed_at(reference)
        if not rows and self._is_filtered:
            return self._everything()
        if not rows:
            self._turn.need("targets", plain("ask_target"))
        self._turn.note("resolved", "what is being talked about", words=phrase)
        is_one = reference.kind in ("one", "other") and not reference.every
        if is_one and len(rows) == 1:  # news may change what "it" is before a question is answered
            self._turn.call.chosen[phrase] = [rows[0].id]
        return self._choose(phrase, rows) if is_one and len(rows) > 1 else rows

    def _is_in_a_title(self, phrase: str, reference: Reference) -> bool:
        """As for a task called "top up", and for "7" when fewer than seven were shown."""
        if matching.titled(self._scope, phrase, self._where):
            return True
        is_beyond = max(reference.places) >= len(self._turn.focus.shown_ids)
        found = (
            is_beyond and phrase[0].isdigit() and matching.match(self._scope, phrase, self._where)
        )
        return bool(found and found.how == "words")

    def _everything(self) -> list[TaskRow]:
        where, focus = self._where, self._turn.focus
        if not self._is_filtered:
            if where.list_id is None and focus.list_id is None and len(focus.task_ids) > 1:
                return search.by_ids(self._scope, focus.task_ids)
            where = replace(where, list_id=where.list_id or which_list.my_list(self._turn).id)
            if self._request.action == "delete":
                where = replace(where, done=None)
        elif self._request.state and not where.period:  # "clear the ticked ones"
            home = which_list.talked_about(self._turn)
            where = replace(where, list_id=where.list_id or (home.id if home else None))
        if self._request.action not in ("update", "move"):
            where = replace(where, assignee=people.one(self._request, self._turn))
        rows = search.find_rows(self._scope, where, limit=2 * MAX_ITEMS)
        if where.period and where.period.upcoming and not self._request.targets:
            rows = rows[:1]
        self._selection.ask_first |= len(rows) > 1
        self._turn.note("resolved", "all that fit the filter", count=len(rows))
        return rows

    def _pointed_at(self, reference: Reference) -> list[TaskRow]:
        focus = self._turn.focus
        if reference.kind == "places":
            return self._by_place(reference.places)
        if reference.kind == "other":
            ids = [key for key in focus.shown_ids if key not in focus.task_ids]
            rows = search.by_ids(self._scope, ids)
            rows = [row for row in rows if row.done == self._where.done]
        elif (
            reference.kind == "many" and len(focus.task_ids) == 1 and 0 < len(focus.shown_ids) <= 3
        ):
            # "Them" is either several tasks that were just named, or one such as "eggs".
            is_named_too = focus.task_ids[0] in focus.shown_ids
            rows = search.by_ids(self._scope, focus.shown_ids if is_named_too else focus.task_ids)
            self._selection.ask_first |= len(rows) > 1 and not reference.counted
        else:
            rows = search.by_ids(self._scope, focus.task_ids)
        is_moving = bool(self._request.to_list)
        return [row for row in rows if is_moving or self._where.list_id in (None, row.list_id)]

    def _by_place(self, places: tuple[int, ...]) -> list[TaskRow]:
        """A task that has gone since it was shown keeps its place, so the others keep theirs."""
        shown = self._turn.focus.shown_ids
        rows = search.by_ids(
            self._scope, [shown[at] for at in places if -len(shown) <= at < len(shown)]
        )
        if shown and all(self._where.list_id in (None, row.list_id) for row in rows):
            return rows
        self._selection.ask_first = True
        home_id = self._where.list_id or which_list.my_list(self._turn).id
        where = replace(self._where, list_id=home_id)
        ids = search.ordered_ids(self._scope, where)
        return search.by_ids(self._scope, [ids[at] for at in places if -len(ids) <= at < len(ids)])

    def _by_words(self, phrase: str, reference: Reference) -> list[TaskRow]:
        if picked := self._by_place_and_words(phrase):
            return picked
        found = self._best_match(reference)
        self._turn.note("resolved", f"matched by {found.how}", words=phrase, count=len(found.rows))
        self._selection.ask_first |= found.weak
        if not found.rows:
            self.unmatched.append(phrase)
        rows = found.rows if reference.every else self._likeliest(phrase, found.rows)
        return self._choose(phrase, rows) if len(rows) > 1 and not reference.every else rows

    def _by_place_and_words(self, phrase: str) -> list[TaskRow]:
        """As "the second meeting" counts among the meetings that were shown."""
        place, *words = telling_words(phrase) or [""]
        reference, shown_ids = read_reference(place), self._turn.focus.shown_ids
        if reference.kind != "places" or place[0].isdigit() or not (words and shown_ids):
            return []
        alike = {
            row.id
            for row in among(self._scope, search.by_ids(self._scope, shown_ids), " ".join(words))
        }
        rows = search.by_ids(self._scope, [key for key in shown_ids if key in alike])
        return _at(rows, reference.places) if len(rows) > 1 else []

    def _likeliest(self, phrase: str, rows: list[TaskRow]) -> list[TaskRow]:
        """Those on the list being talked about, then those that fit the verb or the action."""
        request, lists = self._request, self._scope.lists
        verb = "".join(stems_of(request.verb or phrase)[:1])
        is_bought = request.action == "complete" and is_same_deed(verb, "buy")
        needs_a_repeat = request.action in _OF_REPEATS or request.until
        unit = (amount := amounts.alone(request.amount)) and amount.unit
        for fits in (
            lambda row: row.list_id == self._turn.focus.list_id,
            lambda row: request.verb and not row.done and is_same_deed(verb, _first_stem(row)),
            lambda row: (is_bought or request.amount) and lists[row.list_id].kind == "shopping",
            lambda row: unit and (has := amounts.in_title(row.title)) and has.unit == unit,
            lambda row: request.person and lists[row.list_id].kind != "shopping",
            lambda row: needs_a_repeat and row.repeat,
        ):
            rows = [*filter(fits, rows)] or rows
        return rows

    def _best_match(self, reference: Reference) -> matching.Match:
        """A sure match outside the period, or in the other state, beats a weak one inside."""
        anytime = replace(self._where, period=None)
        widening = dict.fromkeys([self._where, anytime, replace(anytime, done=None)])
        guess = matching.Match()
        for where in widening:
            found = matching.match(self._scope, reference.words, where, every=reference.every)
            if found.rows and not found.weak:
                self._selection.off_period |= (
                    where.period != self._where.period and self._dates_a_task()
                )
                return found
            if not guess.rows and where.done is not None:
                guess = found
        if guess.rows:
            return guess
        meanings, targets = self._turn.meanings, self._request.targets
        return matching.by_meaning(self._scope, reference.words, anytime, meanings, targets)

    def _dates_a_task(self) -> bool:
        """In "I paid the rent yesterday" the date is of the doing, and not of the task."""
        start = self._where.period.start if self._where.period else None
        return self._request.action != "complete" or bool(start and start > self._turn.now)

    def _choose(self, phrase: str, rows: list[TaskRow]) -> NoReturn:
        options = rows[: min(MAX_OPTIONS, self._turn.page_size)]
        self._turn.talk_about(options, shown=True)
        prompt = about(self._scope, "which", options, count=len(rows))
        self._turn.choose(phrase, rows[: self._turn.items_left], prompt)


def _first_stem(row: TaskRow) -> str:
    return "".join(row.stems.split()[:1])


def _at(rows: list[TaskRow], places: tuple[int, ...]) -> list[TaskRow]:
    return [rows[place] for place in places if -len(rows) <= place < len(rows)]


def check_parent(turn: ActingTurn, parent: TaskRow, rows: list[TaskRow], new: int = 0) -> None:
    """Ends the call unless these tasks, or that many new ones, may be its steps."""
    try:
        for row in rows:
            steps.check_parent(turn.scope, parent.id, parent.list_id, row)
        if new or len(rows) > 1:
            count = new + len(rows) + len(steps.below(turn.scope, rows))
            steps.check_parent(turn.scope, parent.id, parent.list_id, count=count)
    except Invalid as refusal:
        turn.stop(plain(refusal.key.partition(".")[2], count=refusal.values.get("limit", 0)))
