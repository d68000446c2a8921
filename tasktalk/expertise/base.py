"""What an expert is."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import TYPE_CHECKING, Annotated, ClassVar, Generic, TypeVar

from pydantic import BaseModel, ConfigDict, Field, StringConstraints

from tasktalk.protocol import MAX_MESSAGE_CHARS, Language
from tasktalk.services.models import Storable
from tasktalk.sessions.state import Call

if TYPE_CHECKING:
    from tasktalk.expertise.turn import Turn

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


R = TypeVar("R", bound=Request)


class Expert(ABC, Generic[R]):
    name: ClassVar[str]
    description: ClassVar[str]
    request_model: type[R]
    examples: ClassVar[Sequence[str]] = ()
    """Sentences that route to it on the embedded brain, with arguments as `[field words]`."""
    templates: ClassVar[Mapping[Language, Mapping[str, str]]] = MappingProxyType({})
    """Wording by language and outcome. English stands in for a missing language."""
    is_built_in = False
    """Any other runs under `guard`: it is asked about first, and may fail on its own."""

    @abstractmethod
    def act(self, request: R, turn: "Turn") -> None:
        """Runs inside the turn's transaction. It asks what it must before it writes anything."""

    def request_in(self, call: Call) -> R:
        return self.request_model.model_validate(call.args)

    def only_reads(self, request: R) -> bool:
        return False

    def destroys(self, request: R) -> bool:
        """Whether the person must say yes before `act` is called."""
        return False

    def confirmation(self, request: R) -> Result:
        """The question before a request that destroys, or a write that the brain is unsure of."""
        given = request.model_dump(mode="json", exclude_unset=True).values()
        parts = [part for one in given for part in (one if isinstance(one, list) else [one])]
        said = ", ".join(map(str, parts)) or self.name
        return PlugInResult(outcome="plug_in.confirm", plug_in=self.name, request=said)

    def is_whole(self, request: R) -> bool:
        """Whether nothing is missing, so that a spoken turn may end without waiting for more."""
        return True
