"""Adds tasks."""

from tasktalk.expertise import which_list
from tasktalk.expertise.references import is_placeholder
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.task import timing
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.turn import MAX_ITEMS, ActingTurn
from tasktalk.services.dates import Schedule
from tasktalk.services.tasks import matching, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_TASKS, TaskFields
from tasktalk.services.tasks.search import Filter
from tasktalk.services.text import list_names
from tasktalk.services.text.stems import title_hash
from tasktalk.storage.tables import ListRow, TaskRow


def add(request: TaskRequest, turn: ActingTurn) -> None:
    turn.talk_about([])  # should it have to ask first, "it" must not mean an earlier task
    titles = [title for title in request.titles if not is_placeholder(title)]
    if not titles:
        turn.need("titles", plain("ask_reminder" if request.when else "ask_title"))
    turn.revise(request, titles=titles)
    if request.lead and not request.when and all(_is_dated(turn, title) for title in titles):
        # "Remind me an hour before the dentist" has no time of its own to count back from.
        turn.run(
            TaskRequest(action="update", targets=titles, lead=request.lead).call(
                unsure=turn.call.unsure
            )
        )
        return
    schedule = timing.schedule(request, turn)
    lead_minutes = timing.lead_minutes(request, turn, schedule.due)
    if question := which_list.shared_guess(turn, request.list_name):
        turn.confirm(question.model_copy(update={"titles": titles}))
    if request.action == "offer" or turn.call.unsure:
        _offer(request, turn, titles, schedule)
    _check_limits(turn, len(titles))

    new: dict[str, tuple[ListRow | str, str]] = {}
    twins: list[TaskRow] = []
    for title in titles:
        home = _home(request, turn, title)
        if not request.another and (twin := _twin(turn, home, title, schedule)):
            twins += [] if twin in twins else [twin]
        else:
            new.setdefault(title_hash(title), (home, title))

    turn.wait_if_asking_about(twins)
    fields = TaskFields(
        due=schedule.due.isoformat() if schedule.due else None,
        repeat=schedule.repeat,
        lead_minutes=lead_minutes,
        priority=request.priority,
        notes=request.notes,
    )
    placed = [
        (which_list.made(turn, home), fields.model_copy(update={"title": title}))
        for home, title in new.values()
    ]
    added = task_writes.add(turn.scope, placed)
    _report(request, turn, added, twins)
    if twins and (
        details := request.model_dump(include={"notes", "priority", "lead"}, exclude_defaults=True)
    ):
        turn.run(
            TaskRequest(action="update", **details).call(chosen={"": [row.id for row in twins]})
        )


def _offer(request: TaskRequest, turn: ActingTurn, titles: list[str], schedule: Schedule) -> None:
    """The question shows what a yes would add besides the titles: a priority, or a second copy."""
    if request.another and not turn.call.approved:
        for title in titles:
            if twin := _twin(turn, _home(request, turn, title), title, schedule):
                turn.tell(about(turn.scope, "already_there", [twin]))
    turn.confirm(plain(f"offer_{request.priority}" if request.priority else "offer", *titles))


def _is_dated(turn: ActingTurn, words: str) -> bool:
    found = matching.match(turn.scope, words, Filter())
    return not found.weak and any(row.due for row in found.rows)


def _check_limits(turn: ActingTurn, count: int) -> None:
    if count > turn.items_left:
        turn.stop(plain("too_many_items", count=MAX_ITEMS))
    try:
        task_writes.check_room(turn.scope, count)
    except task_writes.TooManyTasks:
        turn.stop(plain("too_many", count=MAX_TASKS))
    turn.items_left -= count


def _home(request: TaskRequest, turn: ActingTurn, title: str) -> ListRow | str:
    if request.list_name:
        return which_list.destination(turn, request.list_name)
    talked_about = which_list.talked_about(turn)
    is_shopping = talked_about and list_names.family(talked_about.name) == list_names.SHOPPING
    if talked_about and not (is_shopping and request.when):  # an appointment is no grocery
        return talked_about
    return matching.last_home(turn.scope, title) or turn.scope.default_list


def _twin(turn: ActingTurn, home: ListRow | str, title: str, schedule: Schedule) -> TaskRow | None:
    if isinstance(home, str):
        return None
    for row in matching.titled(turn.scope, title, Filter(list_id=home.id)):
        if search.due_of(turn.scope, row) == schedule.due and schedule.repeat in (None, row.repeat):
            return row
    return None


def _report(
    request: TaskRequest, turn: ActingTurn, added: list[TaskRow], twins: list[TaskRow]
) -> None:
    for outcome, rows in (("added", added), ("already_there", twins)):
        for list_id in dict.fromkeys(row.list_id for row in rows):
            turn.tell(about(turn.scope, outcome, [row for row in rows if row.list_id == list_id]))
    turn.talk_about(added or twins)
    turn.added_ids += turn.focus.task_ids
    turn.focus.shown_ids = list(turn.added_ids)  # "the first one" counts through the whole reply
    home = turn.scope.lists[(added or twins)[-1].list_id]
    if request.list_name or not home.is_default:
        turn.focus.list_id = home.id
