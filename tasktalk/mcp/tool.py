"""What a tool is: its arguments, its answer, its hints, and the transaction that it runs in."""

import inspect
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, get_type_hints

from mcp import types
from pydantic import BaseModel, ConfigDict, Field

from tasktalk.arguments import unquoted
from tasktalk.protocol import Json
from tasktalk.services.tasks.models import Identifier
from tasktalk.services.transaction.direct import Direct
from tasktalk.services.transaction.idempotency import Receipt
from tasktalk.services.transaction.scope import Scope

TaskId = Annotated[int, Field(strict=True, ge=0, lt=10**18, description="An `id` from list_tasks")]


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Write(Arguments):
    request_id: Identifier | None = Field(
        None, description="Any unique text. A retry that repeats it is applied only once."
    )


class Written(BaseModel):
    request_id: str | None = Field(description="Pass it to undo as `of` to take this back")


@dataclass(frozen=True)
class Tool:
    """`work` gives the name, the description and both schemas. It writes if it takes a `Write`."""

    work: Callable[[Scope, Any], BaseModel]
    destructive: bool = False
    idempotent: bool = False

    @property
    def name(self) -> str:
        return self.work.__name__

    @cached_property
    def _takes(self) -> type[Arguments]:
        kind: type[Arguments] = get_type_hints(self.work)["asked"]
        return kind

    @cached_property
    def listing(self) -> types.Tool:
        is_read_only = not issubclass(self._takes, Write)
        return types.Tool(
            name=self.name,
            title=self.name.replace("_", " ").capitalize(),
            description=inspect.getdoc(self.work),
            input_schema=self._takes.model_json_schema(),
            output_schema=get_type_hints(self.work)["return"].model_json_schema(),
            annotations=types.ToolAnnotations(
                read_only_hint=is_read_only,
                destructive_hint=self.destructive,
                idempotent_hint=is_read_only or self.idempotent,
                open_world_hint=False,
            ),
        )

    async def call(self, direct: Direct, arguments: Json) -> Json:
        asked = self._takes.model_validate(unquoted(arguments, self.listing.input_schema))
        if not isinstance(asked, Write):
            answer = await direct.read(lambda scope: self.work(scope, asked))
            return answer.model_dump(mode="json")
        asked.request_id = asked.request_id or uuid.uuid4().hex  # so that undo can name it
        receipt = Receipt(asked.request_id, (self.name, asked.model_dump(exclude_none=True)))
        return await direct.write(receipt, lambda scope: self.work(scope, asked))
