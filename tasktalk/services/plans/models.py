"""What is asked of a plan, and the plan that comes of it."""

from datetime import date

from pydantic import BaseModel

from tasktalk.protocol import Language
from tasktalk.services.tasks.models import Priority

MAX_GOAL_CHARS = 500
MAX_PLAN_ITEMS = 40


class Brief(BaseModel):
    goal: str
    name: str = ""
    """If the person gave one."""
    day: date | None = None
    today: date
    language: Language = "en"
    conversation_id: str


class Item(BaseModel):
    title: str
    due: str | None = None
    repeat: str | None = None
    priority: Priority | None = None
    notes: str | None = None


class Draft(BaseModel):
    name: str
    items: list[Item]
    day: date | None = None
    rationales: dict[str, str] = {}
    """The model's, by stage."""
