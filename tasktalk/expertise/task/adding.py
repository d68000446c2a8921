"""Adds tasks."""

from dataclasses import dataclass

from tasktalk.expertise import which_list
from tasktalk.expertise.references import is_placeholder
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import anchors, people, timing, titles
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.task.open_items import OpenItems
from tasktalk.expertise.task.selection import check_parent, one_task
from tasktalk.expertise.turn import MAX_ITEMS, ActingTurn
from tasktalk.expertise.which_list import ListResult
from tasktalk.services.shopping import amounts
from tasktalk.services.tasks import matching, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_TASKS, MAX_TITLE_CHARS, TaskFields
from tasktalk.services.tasks.search import Filter
from tasktalk.services.text.stems import fold, title_hash, vocabulary
from tasktalk.storage.tables import ListRow, TaskRow


def add(request: TaskRequest, turn: ActingTurn) -> None:
    parent = one_task(turn, "parent", request.parent) if request.parent else None
    last = TaskRequest.of(turn.before.focus.last_call)
    if parent and parent.parent_id and last and last.parent and _is_it([request.parent]):
        parent = search.get(turn.scope, parent.parent_id)  # "another step", after a first one
    if request.when and len(turn.focus.task_ids) == 1 and _is_it(request.titles):
        turn.run(
            turn.call.amended(action="update", targets=request.titles, titles=[], list_name="")
        )
        return
    turn.talk_about([])  # should it have to ask first, "it" must not mean an earlier task
    said = [title for title in request.titles if not is_placeholder(title)]
    if not said:
        turn.need("titles", plain("ask_reminder" if request.when else "ask_title"))
    if aside := timing.take_aside(request, turn):
        said[-1] = f"{said[-1]} {aside}"[:MAX_TITLE_CHARS]
    turn.revise(request, titles=said)
    if request.lead and not request.when and all(_is_dated(turn, title) for title in said):
        # "Remind me an hour before the dentist" has no time of its own to count back from.
        update = TaskRequest(action="update", targets=said, lead=request.lead)
        turn.run(update.call(unsure=turn.call.unsure))
        return
    if request.lead and not request.when and anchors.due_of(turn, request.anchor):
        turn.revise(request, when=request.lead, lead="")  # "buy a card two days before"
    if len(said) > turn.items_left:
        turn.stop(plain("too_many_items", count=MAX_ITEMS))
    if parent:
        check_parent(turn, parent, [], len(said))
    _Adding(request, turn, parent).run()


@dataclass
class _Draft:
    home: ListRow | str
    fields: TaskFields
    twin: TaskRow | None = None
    """An open task that stands for it."""
    new_title: str | None = None
    """The twin's, if this is another amount of it."""


class _Adding:
    def __init__(self, request: TaskRequest, turn: ActingTurn, parent: TaskRow | None) -> None:
        self._request, self._turn, self._parent = request, turn, parent
        self._scope = turn.scope
        self._schedule = timing.schedule(request, turn)
        self._lead_minutes = timing.lead_minutes(request, turn, self._schedule.due)
        self._assignment = people.assignment(request, turn)
        self._open_items = OpenItems(turn.scope)

    def run(self) -> None:
        turn, users = self._turn, self._assignment.users
        drafts = [self._draft(title) for title in self._request.titles]
        new = {title_hash(one.fields.title): one for one in reversed(drafts) if not one.twin}
        drafts = [one for one in drafts if one.twin or new[title_hash(one.fields.title)] is one]
        self._ask_first(drafts)
        check_room(turn, len(drafts))
        fresh = [one for one in drafts if not one.twin]
        for one in fresh:
            one.home = which_list.made(turn, one.home)
        homes = {one.home.id: one.home for one in fresh if isinstance(one.home, ListRow)}
        is_shared = [people.share(turn, home, users) for home in homes.values()]
        assigned = self._assignment.fields if all(is_shared) else {}
        placed = [
            (which_list.made(turn, one.home), one.fields.model_copy(update=assigned))
            for one in fresh
        ]
        self._report(task_writes.add(self._scope, placed), drafts)

    def _draft(self, said: str) -> _Draft:
        request, schedule = self._request, self._schedule
        marked = titles.read_marks(self._turn, said)
        unsaid = [name for name in self._assignment.names if fold(name) not in fold(said)]
        title = f"{', '.join(unsaid)}: {marked.title}"[:MAX_TITLE_CHARS] if unsaid else marked.title
        is_yearly = schedule.due and titles.is_yearly(title)
        fields = TaskFields(
            title=amounts.without_more(title),
            due=schedule.due.isoformat() if schedule.due else None,
            repeat=schedule.repeat or ("FREQ=YEARLY" if is_yearly else None),
            repeat_from="done" if schedule.from_done else None,
            lead_minutes=self._lead_minutes,
            priority=request.priority or marked.priority,
            notes=request.notes or request.sentence,
            labels=titles.checked_labels(self._turn, [*request.labels, *marked.labels]),
            parent_id=self._parent.id if self._parent else None,
        )
        draft = _Draft(self._home(title), fields)
        if isinstance(draft.home, ListRow) and not request.another:
            self._find_twin(draft, draft.home, title)
        return draft

    def _home(self, title: str) -> ListRow | str:
        turn, users = self._turn, self._assignment.users
        if self._parent:
            home = self._scope.lists[self._parent.list_id]
            if home.is_default and people.outsiders(turn, home, users):
                turn.stop(ListResult(outcome="sharing.is_private", list_name=home.name))
            return home
        if self._request.list_name:
            return people.sharable(
                turn, which_list.destination(turn, self._request.list_name), users
            )
        talked_about = which_list.talked_about(turn)
        # An appointment is no grocery.
        is_out_of_place = talked_about and talked_about.kind == "shopping" and self._request.when
        if talked_about and not (is_out_of_place or people.outsiders(turn, talked_about, users)):
            return talked_about
        if people.outsiders(turn, self._scope.default_list, users):
            return people.sharable(turn, self._scope.default_list, users)
        if same := self._open_items.same_thing(title, None):
            return self._scope.lists[same.list_id]
        names = dict.fromkeys((title, amounts.thing_in(title)))
        earlier = (matching.last_home(self._scope, name) for name in names)
        return next(filter(None, earlier), self._scope.default_list)

    def _find_twin(self, draft: _Draft, home: ListRow, title: str) -> None:
        def is_alike(row: TaskRow) -> bool:
            schedule, assignee = self._schedule, self._assignment.fields.get("assignee")
            return (
                search.due_of(self._scope, row) == schedule.due
                and schedule.repeat in (None, row.repeat)
                and row.parent_id == draft.fields.parent_id
                and (not assignee or row.assignee in (None, assignee))
            )

        same_title = matching.titled(self._scope, title, Filter(list_id=home.id))
        draft.twin = next(filter(is_alike, same_title), None)
        row = None if draft.twin else self._open_items.same_thing(title, home)
        if row and is_alike(row) and (new_title := amounts.merged(row.title, title)):
            draft.twin, draft.new_title = row, new_title if new_title != row.title else None

    def _ask_first(self, drafts: list[_Draft]) -> None:
        request, turn = self._request, self._turn
        fresh = (one.home for one in drafts if not one.twin)
        people.ask_to_share(request, turn, fresh, self._assignment.users)
        if question := which_list.shared_guess(turn, request.list_name):
            turn.confirm(question.model_copy(update={"titles": request.titles}))
        if request.action == "offer" or turn.call.unsure:
            # The question shows what a yes would add besides the titles: a second copy, a priority.
            for one in drafts if request.another and not turn.call.approved else ():
                if isinstance(one.home, ListRow):
                    self._find_twin(one, one.home, one.fields.title)
                if one.twin:
                    turn.tell(about(self._scope, "already_there", [one.twin]))
            outcome = f"offer_{request.priority}" if request.priority else "offer"
            turn.confirm(plain(outcome, *request.titles))
        turn.wait_if_asking_about([one.twin for one in drafts if one.twin])

    def _report(self, added: list[TaskRow], drafts: list[_Draft]) -> None:
        request, turn, scope = self._request, self._turn, self._scope
        twins = list({one.twin.id: one.twin for one in drafts if one.twin}.values())
        recounted = {one.twin.id: one.new_title for one in drafts if one.twin and one.new_title}
        same = [row for row in twins if row.id not in recounted]
        words = [self._parent.title] if self._parent else []
        for outcome, rows in (
            ("added_steps" if words else "added", added),
            ("already_there", same),
        ):
            for list_id in dict.fromkeys(row.list_id for row in rows):
                on_it = [row for row in rows if row.list_id == list_id]
                turn.tell(about(scope, outcome, on_it, words=words))
        for row in (row for row in twins if row.id in recounted):
            old_title = row.title
            task_writes.update(scope, row, TaskFields(title=recounted[row.id]))
            turn.tell(about(scope, "renamed", [row], words=[old_title]))
        if self._assignment.strangers:
            turn.tell(plain("only_you_reminded", *self._assignment.strangers))
        turn.talk_about(added or twins)
        turn.added_ids += turn.focus.task_ids
        turn.focus.shown_ids = list(
            turn.added_ids
        )  # "the first one" counts through the whole reply
        home = scope.lists[(added or twins)[-1].list_id]
        if request.list_name or not home.is_default:
            turn.focus.list_id = home.id
        carried = {"notes", "priority", "lead", "labels"}
        carried |= {"person", "rota"} if self._assignment.users else set()
        if twins and (details := request.model_dump(include=carried, exclude_defaults=True)):
            update = TaskRequest(action="update", **details)
            turn.run(update.call(chosen={"": [row.id for row in twins]}))


def _is_it(said: list[str]) -> bool:
    """As in "remind me about it tomorrow"."""
    return len(said) == 1 and said[0].lower() in vocabulary("tidying.pronouns")


def _is_dated(turn: ActingTurn, words: str) -> bool:
    found = matching.match(turn.scope, words, Filter())
    return not found.weak and any(row.due for row in found.rows)


def check_room(turn: ActingTurn, count: int) -> None:
    """Takes that many new tasks from the turn's allowance, or ends the call."""
    if count > turn.items_left:
        turn.stop(plain("too_many_items", count=MAX_ITEMS))
    try:
        task_writes.check_room(turn.scope, count)
    except task_writes.TooManyTasks:
        turn.stop(plain("too_many", count=MAX_TASKS))
    turn.items_left -= count
