"""The plan expert's request and results."""

from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field
from pydantic.json_schema import SkipJsonSchema

from tasktalk.expertise.base import Result, Words
from tasktalk.expertise.requests import BuiltInRequest
from tasktalk.protocol import Json
from tasktalk.services.plans.models import Draft, Item
from tasktalk.services.tasks import lists
from tasktalk.services.tasks.models import Priority
from tasktalk.services.transaction.scope import Scope
from tasktalk.sessions.state import ExpertCall
from tasktalk.storage.tables import PlanRow

EXPERT = "plan"


class Change(BaseModel):
    kind: Literal["add", "remove", "edit", "rename", "undo", "unclear"]
    words: Words = ""
    """A new title or name, or the words for items. An edit without any is for the whole plan."""
    when: Words = ""
    priority: Priority | None = None
    notes: Words = ""
    new_title: Words = ""
    unset: Literal["due", "time", "repeat", "priority", "notes"] | None = None


class Shown(BaseModel):
    """A plan as its question showed it, which is all that a yes agrees to."""

    token: str
    draft: Draft
    earlier: Draft | None = None
    """Before the last amendment."""
    latest_title: str = ""
    """The item that "it" means."""
    start: int = 0
    """The first item that was said."""


class PlanRequest(BuiltInRequest):
    expert = EXPERT
    action: Literal["start", "show", "drop"] = Field(
        description="start: 'plan my X'; show, drop: the plan that is waiting"
    )
    goal: Words = Field("", description="What to plan, without the date")
    when: Words = Field("", description="Its date, as said")
    name: Words = Field("", description="A name for the list, only if one was given")
    shown: SkipJsonSchema[Shown | None] = None
    changes: SkipJsonSchema[list[Change]] = []


class PlanResult(Result):
    tasks: list[Json] = []
    """Items in the shape of tasks. They have no ids, since none is stored yet."""
    count: int = 0
    list_name: str = ""
    words: list[str] = []
    rationales: dict[str, str] = {}


def said(outcome: str, *words: str, count: int = 0) -> PlanResult:
    return PlanResult(outcome=f"plan.{outcome}", words=list(words), count=count)


def about(outcome: str, draft: Draft, items: Sequence[Item]) -> PlanResult:
    tasks = [item.model_dump() | {"done": False, "list": draft.name} for item in items]
    return PlanResult(
        outcome=f"plan.{outcome}", tasks=tasks, count=len(tasks), list_name=draft.name
    )


def proposal(scope: Scope, draft: Draft) -> PlanResult:
    outcome = "proposed_onto" if lists.named_exactly(scope, draft.name) else "proposed"
    return about(outcome, draft, draft.items).model_copy(update={"rationales": draft.rationales})


def as_it_stands(row: PlanRow) -> Shown:
    return Shown(token=row.token, draft=Draft.model_validate(row.draft))


def showing(shown: Shown) -> ExpertCall:
    """The call that a plan's question holds. Approved, it applies the plan."""
    return ExpertCall(
        expert=EXPERT, args={"action": "show", "shown": shown.model_dump(mode="json")}
    )
