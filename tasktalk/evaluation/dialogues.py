"""The file of dialogues: one JSON object a line. docs/brains.md describes it."""

import json
from collections.abc import Iterator
from datetime import datetime
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    NaiveDatetime,
    ValidationError,
)

from tasktalk.errors import Invalid
from tasktalk.evaluation.values import readable_due, readable_rule
from tasktalk.protocol import Awaiting, Language
from tasktalk.services.tasks.models import DueText, ListName, Priority, Title, ZoneName
from tasktalk.services.text.list_names import SHOPPING, TO_DO

T = TypeVar("T")


def _listed(value: Any) -> Any:
    return value if isinstance(value, list) else [value]


AnyOf = Annotated[list[T], BeforeValidator(_listed), Field(min_length=1)]
"""Equally right alternatives. A single one needs no brackets."""
Due = Annotated[str, AfterValidator(readable_due)]
Rule = Annotated[str, AfterValidator(readable_rule)]


class _Strict(BaseModel):
    """A misspelt field would otherwise be a check that silently never runs."""

    model_config = ConfigDict(extra="forbid")


class Given(_Strict):
    title: Title
    list: ListName = TO_DO
    due: DueText | None = None
    repeat: Rule | None = None
    priority: Priority | None = None
    done: bool = False


class _Expected(_Strict):
    """A field with no alternatives was left out."""

    title: AnyOf[str]
    list: AnyOf[str] = []
    due: AnyOf[Due | None] = []
    repeat: AnyOf[Rule | None] = []
    priority: AnyOf[Priority | None] = []
    notes: AnyOf[str | None] = []
    done: AnyOf[bool] = []


class Added(_Expected):
    due: AnyOf[Due | None] = [None]
    repeat: AnyOf[Rule | None] = [None]
    verbatim: bool = False


class Changed(_Expected):
    was_in: AnyOf[str] = []
    rename: AnyOf[str] = []


class Step(_Strict):
    """One turn: the message, and all that it should do."""

    say: Title
    added: list[Added] = []
    changed: list[Changed] = []
    removed: list[AnyOf[str]] = []
    closed: list[AnyOf[str]] = []
    lists_added: list[AnyOf[str]] = []
    lists_removed: list[AnyOf[str]] = []
    awaiting: AnyOf[Literal[Awaiting, "*", "?"] | None] = [None]
    agree: bool = False
    mentions: list[AnyOf[str]] = []
    omits: list[AnyOf[str]] = []
    language: AnyOf[Language] = []

    @property
    def writes(self) -> bool:
        to_tasks = self.added or self.changed or self.removed or self.closed
        return bool(to_tasks or self.lists_added or self.lists_removed)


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
    lists: list[ListName] = []
    household: bool = False
    turns: list[Step] = Field(min_length=1)

    @property
    def tasks(self) -> list[Given]:
        return [*(HOUSEHOLD if self.household else ()), *self.given]


def load(path: Path) -> dict[str, Dialogue]:
    """By place, such as "cases.jsonl, line 3". The whole file is checked before any of it runs."""
    dialogues: dict[str, Dialogue] = {}
    line_of: dict[str, int] = {}
    for number, line in _lines(path):
        place = f"{path}, line {number}"
        dialogue = dialogues[place] = _parse(line, place)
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


def _parse(line: bytes, place: str) -> Dialogue:
    try:
        return Dialogue.model_validate(json.loads(line.decode("utf-8-sig")))
    except UnicodeDecodeError:
        raise Invalid(f"{place}: not UTF-8 text.") from None
    except json.JSONDecodeError as error:
        raise Invalid(f"{place}: not JSON: {error.msg} at column {error.colno}.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        field = ".".join(map(str, fault["loc"]))
        cause = fault["msg"].removeprefix("Value error, ") if field else "not a JSON object"
        raise Invalid(": ".join(filter(None, (place, field, f"{cause}.")))) from None
