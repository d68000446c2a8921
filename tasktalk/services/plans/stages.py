"""The decisions that make a plan. Each is validated, and sees those before it."""

import json
import re
from collections.abc import Awaitable, Callable
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from itertools import islice
from typing import Annotated, ClassVar, TypeVar

from pydantic import AfterValidator, BaseModel, Field, ValidationError, ValidationInfo

from tasktalk.protocol import Json
from tasktalk.services.jobs.kind import GiveUp
from tasktalk.services.plans.models import MAX_PLAN_ITEMS, Brief, Draft, Item
from tasktalk.services.tasks.models import Priority, Storable
from tasktalk.services.text.stems import title_hash, words_of

Ask = Callable[[str], Awaitable[str]]

INVALID = "invalid"
MAX_NAME_CHARS = 60
MAX_ITEM_CHARS = 120
MAX_RATIONALE_CHARS = 500
MAX_DAYS_BEFORE = 365
MAX_OBJECTS = 100
MAX_FAULTS = 5

_LANGUAGES = {"en": "English", "ur": "Urdu", "roman_ur": "Urdu in Latin letters"}
_OBJECT_START = re.compile(r'\{\s*"')


def _one_line(text: str) -> str:
    if not words_of(text):
        raise ValueError("must hold a word")
    return " ".join(text.split())


def _is_an_item(number: int, info: ValidationInfo) -> int:
    if not 1 <= number <= (count := (info.context or {})["item_count"]):
        raise ValueError(f"must be an item's number, from 1 to {count}")
    return number


Line = AfterValidator(_one_line)
Clipped = AfterValidator(lambda text: text[:MAX_RATIONALE_CHARS])
ItemNumber = Annotated[int, AfterValidator(_is_an_item)]


class Stage(BaseModel):
    label: ClassVar[str]
    question: ClassVar[str]
    shape: ClassVar[str]

    rationale: Annotated[str, Storable, Line, Clipped]


class Naming(Stage):
    label = "name"
    question = "Name the list, in a few words."
    shape = '{"rationale": "...", "name": "..."}'

    name: Annotated[str, Field(max_length=MAX_NAME_CHARS), Storable, Line]


class Choosing(Stage):
    label = "items"
    question = (
        "Choose the things to do or get: usually 5 to 12, each a few words with no date. "
        "Set needs_priorities only if some matter much more than the rest."
    )
    shape = '{"rationale": "...", "items": ["...", "..."], "needs_priorities": false}'

    items: list[Annotated[str, Field(max_length=MAX_ITEM_CHARS), Storable, Line]] = Field(
        min_length=1, max_length=MAX_PLAN_ITEMS
    )
    needs_priorities: bool = False


class Dating(Stage):
    label = "dates"
    question = "By item number, say how many days before the day each is due. 0 is the day itself."
    shape = '{"rationale": "...", "days_before": {"1": 3, "2": 0}}'

    days_before: dict[ItemNumber, Annotated[int, Field(ge=0, le=MAX_DAYS_BEFORE)]]


class Ranking(Stage):
    label = "priorities"
    question = "By item number, give high, medium or low to those that need a priority."
    shape = '{"rationale": "...", "priorities": {"1": "high"}}'

    priorities: dict[ItemNumber, Priority]


S = TypeVar("S", bound=Stage)


async def draft_plan(brief: Brief, ask: Ask) -> Draft:
    decider = _Decider(brief, ask)
    decider.name = brief.name or (await decider.decide(Naming)).name
    chosen = await decider.decide(Choosing)
    distinct: dict[str, str] = {}
    for title in chosen.items:
        distinct.setdefault(title_hash(title), title)
    items = decider.items = [Item(title=title) for title in distinct.values()]
    if brief.day:
        days_before = (await decider.decide(Dating)).days_before
        for number, item in enumerate(items, start=1):
            due = brief.day - timedelta(days=days_before.get(number, 0))
            item.due = max(due, min(brief.today, brief.day)).isoformat()
    if chosen.needs_priorities:
        for number, priority in (await decider.decide(Ranking)).priorities.items():
            items[number - 1].priority = priority
    return Draft(name=decider.name, items=items, day=brief.day, rationales=decider.rationales)


@dataclass
class _Decider:
    brief: Brief
    ask: Ask
    name: str = ""
    items: list[Item] = field(default_factory=list)
    rationales: dict[str, str] = field(default_factory=dict)

    async def decide(self, stage: type[S]) -> S:
        """An invalid answer gets one more try, with what was wrong."""
        complaint = ""
        for _ in range(2):
            answer = await self.ask(self._prompt(stage, complaint))
            try:
                decision = self._read(stage, answer)
            except ValidationError as error:
                complaint = f"Your last answer was not valid. {_faults(error)}\n"
            else:
                self.rationales[stage.label] = decision.rationale
                return decision
        raise GiveUp(INVALID)

    def _read(self, stage: type[S], answer: str) -> S:
        """Of the objects amid any chatter, the last that is the most complete."""
        found = reversed(_objects_in(answer))
        best = max(found, key=lambda one: len(one.keys() & stage.model_fields.keys()), default={})
        return stage.model_validate(best, context={"item_count": len(self.items)})

    def _prompt(self, stage: type[Stage], complaint: str) -> str:
        numbered = enumerate(self.items, start=1)
        known = {
            "goal": self.brief.goal,
            "today": self.brief.today,
            "day": self.brief.day,
            "name": self.name,
            "items": {number: item.model_dump(exclude_none=True) for number, item in numbered},
            "rationales": self.rationales,
        }
        facts = {name: value for name, value in known.items() if value}
        return (
            "You are planning a checklist, one decision at a time. What is known so far, as data:\n"
            f"{json.dumps(facts, ensure_ascii=False, default=str)}\n\n"
            f"{stage.question} Write in {_LANGUAGES[self.brief.language]}.\n{complaint}"
            f"Answer with only this JSON, with your reason in one sentence:\n{stage.shape}"
        )


def _objects_in(text: str) -> list[Json]:
    decoder, found = json.JSONDecoder(strict=False), []
    for start in islice(_OBJECT_START.finditer(text), MAX_OBJECTS):
        with suppress(ValueError, RecursionError):
            found.append(decoder.raw_decode(text, start.start())[0])
    return found


def _faults(error: ValidationError) -> str:
    faults = error.errors()[:MAX_FAULTS]
    return "; ".join(f"{fault['loc'][0]}: {fault['msg']}" for fault in faults)
