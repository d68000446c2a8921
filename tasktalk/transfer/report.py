"""What an import did, or would do, at a size that doesn't grow with the file."""

from collections.abc import Sequence
from typing import Self

from pydantic import BaseModel

MAX_NAMED = 20
MAX_TITLE_CHARS = 120
MAX_REMARK_CHARS = 800


class Some(BaseModel):
    count: int
    first: list[str]

    @classmethod
    def of(cls, names: Sequence[str], chars: int = MAX_TITLE_CHARS) -> Self:
        return cls(count=len(names), first=[brief(name, chars) for name in names[:MAX_NAMED]])


class Timing(BaseModel):
    due: str | None = None
    repeat: str | None = None


class ExistingList(BaseModel):
    name: str
    added: int
    shared_with: list[str]


class Report(BaseModel):
    format: str
    dry_run: bool
    added: Some
    timings: list[Timing] = []
    """Of each task that `added` names."""
    skipped: Some
    """The tasks that the user already has."""
    new_lists: Some
    existing_lists: list[ExistingList] = []
    """Every list of the user's that gains tasks."""
    left_out: Some
    """Remarks on what was not brought in as it stood."""


def brief(text: str, chars: int = MAX_TITLE_CHARS) -> str:
    """On one line."""
    line = " ".join(text.split())
    return line if len(line) <= chars else f"{line[: chars - 1]}…"
