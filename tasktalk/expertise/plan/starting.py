"""Queues the drafting of a plan."""

from datetime import date

from tasktalk.expertise.plan.amending import tidy_name
from tasktalk.expertise.plan.models import EXPERT, PlanRequest, said
from tasktalk.expertise.references import is_placeholder
from tasktalk.expertise.task.models import plain
from tasktalk.expertise.turn import ActingTurn
from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.agents import store as agent_store
from tasktalk.services.dates.values import day_of
from tasktalk.services.jobs import lookup, queue
from tasktalk.services.plans.models import MAX_GOAL_CHARS, Brief
from tasktalk.services.tasks.models import MAX_LIST_NAME_CHARS
from tasktalk.services.text.stems import title_hash
from tasktalk.services.transaction.scope import Scope

MAX_DRAFTING = 3
LIFE_SECS = 10 * 60
LOOK_BACK_JOBS = 50


def start(request: PlanRequest, turn: ActingTurn, *, has_cloud_brain: bool) -> None:
    scope = turn.scope
    if not has_cloud_brain and not agent_store.all_of(scope):
        turn.stop(said("needs_a_model"))
    if is_placeholder(request.goal):
        turn.need("goal", said("ask_goal"))
    if len(request.goal) > MAX_GOAL_CHARS:
        turn.stop(said("goal_too_long", count=MAX_GOAL_CHARS))
    if len(request.name) > MAX_LIST_NAME_CHARS:
        turn.stop(said("name_too_long", count=MAX_LIST_NAME_CHARS))
    brief = Brief(
        goal=request.goal,
        name=tidy_name(request.name),
        day=_day(request, turn),
        today=turn.now.date(),
        conversation_id=turn.conversation_id,
    )
    if turn.call.unsure:
        turn.confirm(said("confirm_start", request.goal))
    subject = _subject(scope, request.goal)
    queue.cancel(scope.session, [subject])  # asked again, as with a date, it starts afresh
    if lookup.count_open(scope, [EXPERT]) >= MAX_DRAFTING:
        turn.stop(said("too_many", count=MAX_DRAFTING))
    payload = brief.model_dump(mode="json")
    queue.add(scope.session, scope.user.id, EXPERT, payload, life_secs=LIFE_SECS, subject=subject)
    turn.tell(said("started", request.goal))


def withdraw(scope: Scope, results: list[Json]) -> None:
    """The plans of a turn that is taken back."""
    goals = [one["words"][0] for one in results if one["outcome"] == "plan.started"]
    queue.cancel(scope.session, [_subject(scope, goal) for goal in goals])


def is_drafting(scope: Scope) -> bool:
    return lookup.count_open(scope, [EXPERT]) > 0


def cancel(scope: Scope) -> bool:
    """Stops the newest that is being drafted, and gives whether there was one."""
    jobs = lookup.newest(scope, EXPERT, LOOK_BACK_JOBS)
    subjects = [job.subject for job in jobs if job.subject and job.ended_at is None]
    queue.cancel(scope.session, subjects[:1])
    return bool(subjects)


def _subject(scope: Scope, goal: str) -> str:
    return f"plan/{scope.user.id}/{title_hash(goal)}"


def _day(request: PlanRequest, turn: ActingTurn) -> date | None:
    try:
        due = dates.resolve(request.when, turn.now).due if request.when else None
    except dates.UnreadableDate:
        turn.need("when", plain("unreadable_date", request.when))
    return day_of(due) if due else None
