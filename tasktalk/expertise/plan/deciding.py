"""Shows, amends, applies and drops a plan that has been drafted."""

from tasktalk.expertise import which_list
from tasktalk.expertise.plan import starting
from tasktalk.expertise.plan.amending import Amender
from tasktalk.expertise.plan.models import PlanRequest, Shown, about, as_it_stands, proposal, said
from tasktalk.expertise.task import models as task_results
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services.plans import store as plan_store
from tasktalk.services.plans.models import Draft
from tasktalk.services.tasks import lists, matching
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import MAX_TASKS, TaskFields
from tasktalk.services.tasks.search import Filter
from tasktalk.storage.tables import PlanRow


def show(request: PlanRequest, turn: ActingTurn) -> None:
    row, shown = _plan_meant(request, turn)
    is_as_shown = shown is request.shown
    if request.shown and not is_as_shown:
        turn.tell(said("changed_since"))
    all_made = Amender(turn, shown).make(request.changes)
    if request.changes:
        row.draft, row.changed_in = shown.draft.model_dump(mode="json"), turn.conversation_id
    if not shown.draft.items:
        _drop(turn, row)
    elif turn.call.approved and is_as_shown and all_made:
        _apply(turn, shown.draft)
        _settle(turn, row)
    else:
        _ask(request, turn, shown)


def drop(request: PlanRequest, turn: ActingTurn) -> None:
    if request.shown is None and starting.cancel(turn.scope):
        turn.stop(said("dropped"))
    _drop(turn, _plan_meant(request, turn)[0])


def _plan_meant(request: PlanRequest, turn: ActingTurn) -> tuple[PlanRow, Shown]:
    if (shown := request.shown) is None:
        waiting = plan_store.waiting(turn.scope)
        if starting.is_drafting(turn.scope):
            turn.tell(said("still_drafting"))
        elif not waiting:
            turn.tell(said("none"))
        if not waiting:
            turn.stop(None)
        return waiting[0], as_it_stands(waiting[0])
    row = plan_store.get(turn.scope, shown.token)
    if row and row.changed_in == turn.conversation_id:
        # It can differ only if a spoken turn was taken back, to be heard again with its ending.
        row.draft, row.waiting = shown.draft.model_dump(mode="json"), True
    if row is None or not row.waiting:
        turn.stop(said("settled"))
    stored = as_it_stands(row)
    return row, shown if shown.draft == stored.draft else stored


def _ask(request: PlanRequest, turn: ActingTurn, shown: Shown) -> None:
    turn.talk_about([], shown=True)
    turn.revise(request, action="show", shown=shown, changes=[])
    turn.call.approved = False
    if shown.start:
        turn.confirm(about("continued", shown.draft, shown.draft.items[shown.start :]))
    turn.confirm(proposal(turn.scope, shown.draft))


def _apply(turn: ActingTurn, draft: Draft) -> None:
    """A list of that name takes the items that are not already open on it."""
    scope = turn.scope
    try:
        task_writes.check_room(scope, len(draft.items))
    except task_writes.TooManyTasks:
        turn.stop(task_results.plain("too_many", count=MAX_TASKS))
    existing = lists.named_exactly(scope, draft.name)
    home = existing or which_list.made(turn, which_list.new_name(turn, draft.name))
    on_it = Filter(list_id=home.id)
    twins = [item for item in draft.items if existing and matching.titled(scope, item.title, on_it)]
    new = [(home, TaskFields(**item.model_dump())) for item in draft.items if item not in twins]
    added = task_writes.add(scope, new)
    if added:
        result = task_results.about(scope, "", added)
        turn.tell(result.model_copy(update={"outcome": "plan.applied"}))
    if twins:
        turn.tell(about("already_there", draft, twins))
    turn.talk_about(added, shown=True)
    turn.focus.list_id, turn.focus.last_call = home.id, None


def _drop(turn: ActingTurn, row: PlanRow) -> None:
    turn.tell(said("dropped"))
    _settle(turn, row)


def _settle(turn: ActingTurn, row: PlanRow) -> None:
    row.waiting, row.changed_in = False, turn.conversation_id
    if others := plan_store.waiting(turn.scope):
        turn.tell(about("another_waits", as_it_stands(others[0]).draft, []))
