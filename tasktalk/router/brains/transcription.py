"""Has a model that hears give the transcript in the same answer as its calls.

The transcript is a required argument of every tool. A tool of its own would not do: a model can be
made to call some tool, but not to call two.
"""

from google.adk.models.llm_request import LlmRequest
from google.genai import types

from tasktalk.protocol import MAX_MESSAGE_CHARS, Json
from tasktalk.router.guardrails import UntrustworthyError
from tasktalk.services.tasks.models import storable
from tasktalk.sessions.state import ExpertCall

TRANSCRIPT = "spoken_words"

_FIELD = {
    "type": "string",
    "description": "In the first call: the whole audio message, word for word and untranslated. "
    "In further calls: empty.",
}


def ask_for_transcript(request: LlmRequest) -> None:
    """Leaves out the local recogniser's words, whose mistakes the model would copy."""
    request.contents[-1].parts = _audio(request)
    declarations = [
        one.model_copy(update={"parameters_json_schema": _extended(one.parameters_json_schema)})
        for tool in request.config.tools or []
        if isinstance(tool, types.Tool)
        for one in tool.function_declarations or []
    ]
    request.config.tools = [types.Tool(function_declarations=declarations)]


def take_transcript(calls: list[ExpertCall]) -> str:
    """Removes it from their arguments."""
    given = [call.args.pop(TRANSCRIPT, None) for call in calls]
    transcript = next((one.strip() for one in given if isinstance(one, str)), "")
    if not 0 < len(transcript) <= MAX_MESSAGE_CHARS:
        raise UntrustworthyError("it gave no usable transcript")
    storable(transcript)
    return transcript


def _audio(request: LlmRequest) -> list[types.Part]:
    return [part for part in request.contents[-1].parts or [] if part.inline_data]


def _extended(schema: Json | None) -> Json:
    assert schema  # every expert declares one
    return schema | {
        "properties": {TRANSCRIPT: _FIELD, **schema["properties"]},
        "required": [TRANSCRIPT, *schema["required"]],
    }
