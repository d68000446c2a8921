"""What a brain made of a message, and how that travels in ADK's request and response."""

from typing import Self, cast

from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai import types
from pydantic import BaseModel

from tasktalk.protocol import Awaiting, Language
from tasktalk.sessions.state import Call

AWAITING_LABEL = "awaiting"
PROVISIONAL_LABEL = "provisional"


class Understanding(BaseModel):
    calls: list[Call]
    brain: str
    reason: str
    language: Language | None = None
    """None where the words don't show it, as with "ok"."""
    sure: bool = True
    model_calls: int = 1
    transcript: str | None = None
    """From a brain that heard the speech itself."""

    def as_response(self) -> LlmResponse:
        parts = [
            types.Part(
                function_call=types.FunctionCall(id=str(place), name=call.expert, args=call.args)
            )
            for place, call in enumerate(self.calls)
        ]
        content = types.Content(role="model", parts=parts)
        return LlmResponse(content=content, custom_metadata=self.model_dump(mode="json"))

    @classmethod
    def of(cls, response: LlmResponse) -> Self:
        return cls.model_validate(response.custom_metadata)


def message_of(request: LlmRequest) -> str:
    return "".join(part.text or "" for part in request.contents[-1].parts or [])


def is_provisional(request: LlmRequest) -> bool:
    return PROVISIONAL_LABEL in (request.config.labels or {})


def awaiting_of(request: LlmRequest) -> Awaiting | None:
    return cast(Awaiting | None, (request.config.labels or {}).get(AWAITING_LABEL))
