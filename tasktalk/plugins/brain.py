"""A brain from another package."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import ClassVar

from google.adk.models.llm_request import LlmRequest

from tasktalk.protocol import Awaiting, Json
from tasktalk.router.prompt import account_data
from tasktalk.router.understanding import Context
from tasktalk.sessions import state


@dataclass(frozen=True, kw_only=True)
class Prompt:
    message: str
    awaiting: Awaiting | None
    """The kind of question that is open."""
    history: Sequence[tuple[str, str]]
    """The last few messages with their replies, oldest first."""
    instruction: str
    """The system prompt that language models are given."""
    experts: Sequence[Json]
    """Each with its `name`, its `description`, and a JSON Schema of its `parameters`."""
    account: Json = field(default_factory=dict)
    """The names of members, agents, lists and tasks that the message may be about, by kind."""


@dataclass(frozen=True)
class Call:
    expert: str
    args: Json


class Brain(ABC):
    """Its calls are checked like any model's. If it fails, the embedded brain stands in."""

    name: ClassVar[str]

    @abstractmethod
    async def understand(self, prompt: Prompt) -> Sequence[Call]:
        """One call for each request in the message, with the person's own words as arguments."""


async def ask(brain: Brain, context: Context, request: LlmRequest) -> list[state.ExpertCall]:
    declared = (
        one
        for tool in request.config.tools or []
        for one in getattr(tool, "function_declarations", None) or []
    )
    prompt = Prompt(
        message=context.said.text,
        awaiting=context.state.awaiting,
        history=context.history,
        account=account_data(context.account, context.said.text),
        instruction=str(request.config.system_instruction),
        experts=[
            {
                "name": one.name,
                "description": one.description,
                "parameters": one.parameters_json_schema,
            }
            for one in declared
        ],
    )
    return [
        state.ExpertCall(expert=one.expert, args=one.args) for one in await brain.understand(prompt)
    ]
