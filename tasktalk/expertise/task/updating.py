"""Changes tasks' fields, and moves tasks between lists."""

from datetime import datetime

from tasktalk.expertise import which_list
from tasktalk.expertise.references import points_at_a_list, read_reference
from tasktalk.expertise.requests import CHANGES, ListRequest, TaskRequest
from tasktalk.expertise.task import people, timing, titles
from tasktalk.expertise.task.changing import tell
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.task.open_items import are_counted
from tasktalk.expertise.task.selection import Selection, check_parent, one_task, select
from tasktalk.expertise.turn import ActingTurn
from tasktalk.expertise.which_list import ListResult
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.shopping import aisles, amounts
from tasktalk.services.tasks import lists, matching, search, steps
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_NOTES_CHARS, TaskFields
from tasktalk.storage.tables import ListRow, TaskRow

_QUESTIONS = {
    "until": "confirm_end",
    "notes": "confirm_note",
    "person": "confirm_assign",
    "new_title": "confirm_rename",
    "to_list": "confirm_move",
}
_UNSET = {"lead": ("lead_minutes",), "person": ("assignee", "rota"), "parent": ("parent_id",)}


def update(request: TaskRequest, turn: ActingTurn) -> None:
    if name := _list_to_rename(request, turn):
        renaming = ListRequest(action="rename", list_name=name, new_name=request.new_title)
        turn.run(renaming.call(unsure=turn.call.unsure))
        return
    if _is_new(request, turn):
        turn.run(turn.call.amended(action="add", titles=request.targets, targets=[]))
        return
    parent = one_task(turn, "parent", request.parent) if request.parent else None
    selection = select(request, turn)
    rows, assignment = selection.rows, people.assignment(request, turn)
    if assignment.strangers:
        turn.stop(ListResult(outcome="sharing.unknown", words=assignment.strangers))
    if parent:
        check_parent(turn, parent, rows)
    if aside := timing.take_aside(request, turn):
        turn.tell(plain("not_used", aside))
    _settle_meaning(request, turn, selection)
    changes = [_fields(request, turn, row) for row in rows]
    homes = [
        people.sharable(turn, _home(request, turn, row, parent), assignment.users) for row in rows
    ]
    if parent and any(home is not turn.scope.lists[parent.list_id] for home in homes):
        turn.stop(ListResult(outcome="sharing.is_private", list_name=turn.scope.default_list.name))
    people.ask_to_share(request, turn, homes, assignment.users, rows)
    _ask_first(request, turn, selection)

    old_titles = [row.title for row in rows]
    moves_once = any(map(_moves_one_occurrence, rows, changes))
    were_on = {row.id: row.list_id for row in steps.below(turn.scope, rows)}
    made = [which_list.made(turn, home) for home in homes]
    distinct = {home.id: home for home in made}.values()
    is_shared = [people.share(turn, home, assignment.users) for home in distinct]
    links = (assignment.fields if all(is_shared) else {}) | (
        {"parent_id": parent.id} if parent else {}
    )
    changed = _write(turn, rows, [TaskFields(**fields | links) for fields in changes], made)
    if request.to_list:
        turn.focus.list_id = made[0].id
    if changed:
        words = [parent.title] if parent else old_titles
        turn.tell(about(turn.scope, _outcome(request), changed, words=words))
        if moves_once:
            turn.tell(plain("moved_once"))
    tell(
        turn,
        "steps_moved",
        [row for row in search.by_ids(turn.scope, were_on) if row.list_id != were_on[row.id]],
    )
    changed_ids = {row.id for row in changed}
    tell(turn, "unchanged", [row for row in rows if row.id not in changed_ids])
    finished = [row for row in rows if row.done and request.when]
    for row in finished:  # a new date means that it is to be done again
        task_writes.reset(turn.scope, row)
    tell(turn, "reopened", finished)


def _moves_one_occurrence(row: TaskRow, fields: Json) -> bool:
    is_to_another_day = fields.get("due") and fields["due"][:10] != (row.due or "")[:10]
    keeps_its_series = row.repeat and row.repeat_from != "done" and "repeat" not in fields
    return bool(is_to_another_day and keeps_its_series)


def _is_new(request: TaskRequest, turn: ActingTurn) -> bool:
    """A date, rota or step that is stated as a fact adds its task, if there is none."""
    if not request.may_be_new or len(request.targets) != 1 or turn.call.chosen or turn.call.named:
        return False
    is_plain = request.changes.keys() <= {"when", "rota", "parent", "person"} and not request.due
    if not is_plain or read_reference(request.targets[0]).kind != "words":
        return False
    found = matching.match(turn.scope, request.targets[0], search.Filter())
    is_set_up = request.rota or request.parent or dates.names_a_repeat(request.when)
    if _dates_an_occasion(request, found.rows):
        return True
    if found.rows:
        return bool(is_set_up) and found.weak
    alike = matching.by_meaning(turn.scope, request.targets[0], search.Filter(), turn.meanings)
    return bool(
        is_set_up
        or (request.when and not alike.rows and not dates.leans_on(request.when, turn.now))
    )


def _dates_an_occasion(request: TaskRequest, rows: list[TaskRow]) -> bool:
    """Whether the date is for "Mum's birthday", and these tasks are only errands for it."""
    is_named = request.when and any(map(titles.is_yearly, request.targets))
    return bool(is_named and rows) and not any(titles.is_yearly(row.title) for row in rows)


def _write(
    turn: ActingTurn, rows: list[TaskRow], changes: list[TaskFields], homes: list[ListRow]
) -> list[TaskRow]:
    """Gives those that changed. Parents go first, so that their steps move with them."""
    versions = {row.id: row.version for row in rows}
    top_ids = {row.id for row in steps.topmost(turn.scope, rows)}
    edits = sorted(zip(rows, changes, homes, strict=True), key=lambda one: one[0].id not in top_ids)
    ids = {row.id for row, new, home in edits if task_writes.update(turn.scope, row, new, home)}
    return [row for row in rows if row.id in ids or row.version != versions[row.id]]


def _settle_meaning(request: TaskRequest, turn: ActingTurn, selection: Selection) -> None:
    """Only the tasks can tell what some words are for. Asks if there is nothing to change."""
    rows, scope = selection.rows, turn.scope
    if not request.changes_something and selection.off_period:
        # "Change the dentist for Monday": no such task is on Monday, so that is its new day.
        turn.revise(request, when=request.due, due="")
    selection.ask_first |= bool(request.when and not request.targets) and any(
        one.done for one in rows
    )
    selection.ask_first |= _dates_an_occasion(request, rows)
    if not are_counted(scope, rows):
        selection.ask_first |= bool(request.amount)
    else:
        if amounts.alone(request.new_title):
            turn.revise(request, amount=request.new_title, new_title="")
        elif amounts.alone(request.when) and not any(row.due for row in rows):
            turn.revise(request, amount=request.when, when="")
    if (
        request.when
        and all(row.repeat for row in rows)
        and dates.names_an_end(request.when, turn.now)
    ):
        selection.ask_first = True  # "put it off until Friday" has the same words
        turn.revise(request, until=request.when, when="")
    if not request.changes_something:
        turn.call.chosen = {words: [row.id for row in rows] for words in request.targets or [""]}
        lacking = "to_list" if request.action == "move" else request.lacking
        turn.need(lacking, about(scope, f"ask_{lacking}", rows))


def _home(
    request: TaskRequest, turn: ActingTurn, row: TaskRow, parent: TaskRow | None
) -> ListRow | str:
    if request.to_list and not parent:
        return which_list.destination(turn, request.to_list)
    return turn.scope.lists[(parent or row).list_id]


def _ask_first(request: TaskRequest, turn: ActingTurn, selection: Selection) -> None:
    rows, said = selection.rows, request.changes
    if question := which_list.shared_guess(turn, request.to_list):
        turn.confirm(question.model_copy(update={"titles": [row.title for row in rows]}), rows)
    if selection.ask_first or selection.off_period:
        outcome = "confirm_change" if said else "confirm"
        if request.unset:
            outcome += f"_unset_{request.unset}"
        elif len(said) == 1:
            outcome = _QUESTIONS.get(next(iter(said)), outcome)
        turn.confirm(about(turn.scope, outcome, rows, words=list(said.values())), rows)


def _outcome(request: TaskRequest) -> str:
    outcomes = {CHANGES[name] for name in request.changes}
    outcomes |= {f"unset_{request.unset}"} if request.unset else set()
    return outcomes.pop() if len(outcomes) == 1 else "updated"


def _list_to_rename(request: TaskRequest, turn: ActingTurn) -> str | None:
    """A brain can't tell whether "rename camping to trip" is about a task or a list."""
    names = [*request.targets, *filter(None, [request.list_name])]
    is_renaming = request.new_title or request.lacking == "new_title"
    if is_renaming and all(map(points_at_a_list, names)) and (home := _list_as_it(turn)):
        return home.name
    if not request.new_title or len(names) != 1 or not lists.named_as_spoken(turn.scope, names[0]):
        return None
    is_a_task = request.targets and matching.match(turn.scope, names[0], search.Filter()).rows
    return None if is_a_task else names[0]


def _list_as_it(turn: ActingTurn) -> ListRow | None:
    """A list is "it" when it has just been made, renamed or read out."""
    last, task_ids = TaskRequest.of(turn.before.focus.last_call), turn.focus.task_ids
    was_read = last is not None and last.action == "read" and len(task_ids) > 1
    return which_list.talked_about(turn) if was_read or not task_ids else None


def _fields(request: TaskRequest, turn: ActingTurn, row: TaskRow) -> Json:
    fields: Json = {}
    if request.unset and request.unset != "time":
        fields = dict.fromkeys(_UNSET.get(request.unset, (request.unset,)))
    fields |= _schedule_fields(request, turn, row)
    if request.priority:
        fields["priority"] = request.priority
    if request.new_title:
        fields["title"] = request.new_title
    if request.amount:
        amount = amounts.alone(request.amount)
        fields["title"] = amount and amounts.changed(fields.get("title", row.title), amount)
        if not fields["title"]:
            turn.need("amount", about(turn.scope, "ask_amount", [row]))
    if request.aisle:
        if not aisles.is_shopping(turn.scope, row.list_id) or request.to_list:
            turn.stop(plain("no_aisles"))
        fields["aisle"] = request.aisle
    if request.labels:
        named = titles.checked_labels(turn, request.labels)
        others = [one for one in row.labels or () if one.casefold() not in map(str.casefold, named)]
        together = [*(row.labels or ()), *named]
        fields["labels"] = titles.checked_labels(
            turn, others if request.unset == "labels" else together
        )
    if request.notes:  # added to, so that an earlier note is never lost
        earlier = None if request.unset == "notes" else row.notes
        fields["notes"] = f"{earlier}\n{request.notes}" if earlier else request.notes
        if len(fields["notes"]) > MAX_NOTES_CHARS:
            turn.stop(plain("notes_too_long", count=MAX_NOTES_CHARS))
    return fields


def _schedule_fields(request: TaskRequest, turn: ActingTurn, row: TaskRow) -> Json:
    fields: Json = {}
    due = search.due_of(turn.scope, row)
    if request.unset == "time":
        fields["due"] = due.date().isoformat() if isinstance(due, datetime) else row.due
    schedule = timing.schedule(request, turn, due)
    if request.when:
        fields["due"] = schedule.due.isoformat() if schedule.due else None
    if request.lead:
        fields["lead_minutes"] = timing.lead_minutes(request, turn, schedule.due)
    if schedule.repeat:
        fields |= {"repeat": schedule.repeat, "repeat_from": "done" if schedule.from_done else None}
    elif (
        row.repeat
        and schedule.due
        and (rule := timing.series_moved(request, row.repeat, schedule.due))
    ):
        fields["repeat"] = rule
    if request.until:
        if not ((repeat := schedule.repeat or row.repeat) and schedule.due):
            turn.stop(about(turn.scope, "does_not_repeat", [row]))
        try:
            fields["repeat"] = dates.with_end(repeat, request.until, turn.now, schedule.due)
        except dates.UnreadableDate:
            turn.need("until", about(turn.scope, "ask_until", [row], words=[request.until]))
    return fields
