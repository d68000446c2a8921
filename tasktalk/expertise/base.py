"""What an expert is given, and what it gives."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tasktalk.protocol import MAX_MESSAGE_CHARS
from tasktalk.services.tasks.models import Storable

Words = Annotated[
    str, StringConstraints(strip_whitespace=True), Field(max_length=MAX_MESSAGE_CHARS), Storable
]
"""The person's own words, never an id or a computed date."""


class Request(BaseModel):
    """An expert's arguments. Keep them flat: not every model takes nested schemas."""

    model_config = ConfigDict(extra="forbid")


class Result(BaseModel):
    """What happened, as data. `outcome` names the template, and the fields fill it."""

    outcome: str


class Said(Result):
    """A result that repeats some names or words."""

    words: list[str] = []
    unlisted: int = Field(default=0, exclude_if=lambda count: not count)
    """How many more there are than `words` holds."""


class PlugInResult(Result):
    plug_in: str
    request: str = ""
