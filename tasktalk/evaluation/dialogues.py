"""The file of dialogues: one JSON object a line. docs/brains.md describes it."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NaiveDatetime,
    ValidationError,
    model_validator,
)

from tasktalk.errors import Invalid
from tasktalk.evaluation.values import readable_due, readable_rule
from tasktalk.protocol import Awaiting, Language
from tasktalk.services.accounts.models import Name
from tasktalk.services.tasks.models import (
    DueText,
    ListKind,
    ListName,
    Names,
    Priority,
    Title,
    ZoneName,
)
from tasktalk.services.text.list_names import SHOPPING, TO_DO

T = TypeVar("T")

ME = "me"


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


def _named(value: Any) -> Any:
    return {"name": value} if isinstance(value, str) else value


AnyOf = Annotated[list[T], BeforeValidator(_listed), Field(min_length=1)]
"""Equally right alternatives. A single one needs no brackets."""
Due = Annotated[str, AfterValidator(readable_due)]
Rule = Annotated[str, AfterValidator(readable_rule)]


class _Strict(BaseModel):
    """A misspelt field would otherwise be a check that silently never runs."""

    model_config = ConfigDict(extra="forbid")


class Words(_Strict):
    """Any title that has these phrases, in itself or in its notes, and lacks those."""

    holds: list[AnyOf[str]]
    omits: list[AnyOf[str]] = []


class GivenList(_Strict):
    name: ListName
    kind: ListKind | None = None
    shared: bool = False


class Given(_Strict):
    title: Title
    list: ListName = TO_DO
    due: DueText | None = None
    repeat: Rule | None = None
    priority: Priority | None = None
    done: bool = False
    notes: str | None = None
    assignee: str | None = None
    rota: Names = []


class _Expected(_Strict):
    """A field with no alternatives was left out."""

    title: AnyOf[str | Words]
    list: AnyOf[str] = []
    due: AnyOf[Due | None] = []
    repeat: AnyOf[Rule | None] = []
    priority: AnyOf[Priority | None] = []
    notes: AnyOf[str | None] = []
    done: AnyOf[bool] = []
    assignee: AnyOf[str | None] = []
    rota: Names = []


class Added(_Expected):
    due: AnyOf[Due | None] = [None]
    repeat: AnyOf[Rule | None] = [None]
    assignee: AnyOf[str | None] = [None]
    verbatim: bool = False


class Changed(_Expected):
    was_in: AnyOf[str] = []
    rename: AnyOf[str | Words] = []


class Result(_Strict):
    """All that a turn should do."""

    added: list[Added] = []
    changed: list[Changed] = []
    removed: list[AnyOf[str | Words]] = []
    closed: list[AnyOf[str | Words]] = []
    lists_added: list[AnyOf[str]] = []
    lists_removed: list[AnyOf[str]] = []
    awaiting: AnyOf[Literal[Awaiting, "*", "?"] | None] = [None]
    mentions: list[AnyOf[str]] = []
    omits: list[AnyOf[str]] = []
    language: AnyOf[Language] = []

    @property
    def writes(self) -> bool:
        to_tasks = self.added or self.changed or self.removed or self.closed
        return bool(to_tasks or self.lists_added or self.lists_removed)


class Step(Result):
    """One turn: the message, and what it should do."""

    say: Title
    by: str = ME
    agree: bool = False
    others: list[Result] = Field([], alias="or")
    """Results that are equally right."""


HOUSEHOLD = (
    Given(title="renew passport"),
    Given(title="descale the kettle"),
    Given(title="basil", list=SHOPPING),
    Given(title="candles", list=SHOPPING),
)


class Dialogue(_Strict):
    id: str
    tag: str = "untagged"
    now: NaiveDatetime = datetime(2027, 3, 2, 10)
    timezone: ZoneName = "America/New_York"
    given: list[Given] = []
    lists: list[Annotated[GivenList, BeforeValidator(_named)]] = []
    people: list[Name] = []
    household: bool = False
    turns: list[Step] = Field(min_length=1)

    @property
    def tasks(self) -> list[Given]:
        return [*(HOUSEHOLD if self.household else ()), *self.given]

    @model_validator(mode="after")
    def _names_only_its_people(self) -> Self:
        named = {*(step.by for step in self.turns), *(task.assignee or ME for task in self.given)}
        named.update(*(task.rota for task in self.given))
        if strangers := named - {ME, *self.people}:
            raise ValueError(f"{min(strangers)} is not one of its people")
        return self


def load(path: Path) -> dict[str, Dialogue]:
    """By place, such as "cases.jsonl, line 3". The whole file is checked before any of it runs."""
    dialogues: dict[str, Dialogue] = {}
    line_of: dict[str, int] = {}
    for number, line in _lines(path):
        place = f"{path}, line {number}"
        dialogue = dialogues[place] = _parse(line, place, path.parent / "worlds")
        if (first := line_of.setdefault(dialogue.id, number)) != number:
            raise Invalid(f"{place}: the id {dialogue.id!r} is already on line {first}.")
    if not dialogues:
        raise Invalid(f"{path} holds no dialogues.")
    return dialogues


def _lines(path: Path) -> Iterator[tuple[int, bytes]]:
    try:
        lines = path.read_bytes().splitlines()
    except OSError as error:
        raise Invalid(f"Can't read {path}: {error.strerror}.") from None
    return ((number, line) for number, line in enumerate(lines, start=1) if line.strip())


def _in_its_world(case: Any, worlds: Path) -> Any:
    """A world is a file of the time, people, lists and tasks that many dialogues start with."""
    if not isinstance(case, dict) or "world" not in case:
        return case
    world = json.loads((worlds / f"{case.pop('world')}.json").read_bytes())
    lists = world.pop("lists", []) + case.get("lists", [])
    given = world.pop("tasks", []) + case.get("given", [])
    return world | case | {"lists": lists, "given": given}


def _parse(line: bytes, place: str, worlds: Path) -> Dialogue:
    try:
        return Dialogue.model_validate(_in_its_world(json.loads(line.decode("utf-8-sig")), worlds))
    except (OSError, TypeError, AttributeError) as error:
        raise Invalid(f"{place}: can't read its world: {error}.") from None
    except UnicodeDecodeError:
        raise Invalid(f"{place}: not UTF-8 text.") from None
    except json.JSONDecodeError as error:
        raise Invalid(f"{place}: not JSON: {error.msg} at column {error.colno}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        is_object = field or fault["type"] != "model_type"
        cause = fault["msg"].removeprefix("Value error, ") if is_object else "not a JSON object"
        raise Invalid(": ".join(filter(None, (place, field, f"{cause}.")))) from None
