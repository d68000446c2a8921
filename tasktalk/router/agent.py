"""The Router as an ADK agent, with the experts as its tools."""

from collections.abc import Callable
from typing import Any

from google.adk.agents import LlmAgent
from google.adk.agents.callback_context import CallbackContext
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.agents.run_config import RunConfig
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.telemetry.context import TelemetryConfig
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.tool_context import ToolContext
from google.genai import types

from tasktalk.errors import Refusal
from tasktalk.expertise.base import Expert
from tasktalk.expertise.registry import Experts
from tasktalk.protocol import Json
from tasktalk.router import prompt
from tasktalk.router.brains.understanding import AWAITING_LABEL, PROVISIONAL_LABEL, Understanding
from tasktalk.router.guardrails import MAX_CALLS
from tasktalk.router.pending import PendingTurn

TurnOf = Callable[[ReadonlyContext], PendingTurn]

RUN_CONFIG = RunConfig(telemetry=TelemetryConfig(genai_semconv_stability_opt_in="stable"))
"""Otherwise ADK serialises every tool's schema for a trace on each turn, even with no tracer."""


class ExpertTool(BaseTool):
    """ADK runs a response's tools at once and in any order, so they share one act of the turn."""

    def __init__(self, expert: Expert[Any], turn_of: TurnOf) -> None:
        super().__init__(name=expert.name, description=expert.description)
        self._turn_of = turn_of
        self._declaration = types.FunctionDeclaration(
            name=expert.name,
            description=expert.description,
            parameters_json_schema=_flat(expert.request_model.model_json_schema()),
        )

    def _get_declaration(self) -> types.FunctionDeclaration:
        return self._declaration

    async def run_async(self, *, args: Json, tool_context: ToolContext) -> Json:
        try:
            acted = await self._turn_of(tool_context).acted()
        except Refusal as refusal:
            return {"error": str(refusal)}
        place = int(tool_context.function_call_id or 0)
        return {"results": acted.results_by_call[place] if acted.results_by_call[place:] else []}


def build_agent(brain: BaseLlm, experts: Experts, turn_of: TurnOf) -> LlmAgent:
    def instruction(context: ReadonlyContext) -> str:
        turn = turn_of(context)
        return prompt.instruction(turn.utterance.style, turn.context.awaiting)

    async def before_model(
        callback_context: CallbackContext, llm_request: LlmRequest
    ) -> LlmResponse | None:
        """Once results are in, the templated reply stands in for a second model call."""
        turn = turn_of(callback_context)
        if turn.understood.is_set():
            try:
                reply = (await turn.acted()).reply.reply
            except Refusal as refusal:
                reply = str(refusal)
            return LlmResponse(content=_said("model", reply))
        llm_request.contents = [
            _said(role, text)
            for exchange in turn.context.history
            for role, text in zip(("user", "model"), exchange, strict=True)
        ]
        llm_request.contents.append(_said("user", turn.utterance.text, turn.utterance.wav))
        labels: dict[str, str] = {}
        if awaiting := turn.context.awaiting:
            labels[AWAITING_LABEL] = awaiting
        if turn.utterance.provisional:
            labels[PROVISIONAL_LABEL] = "true"
        llm_request.config.labels = labels or None
        return None

    def after_model(callback_context: CallbackContext, llm_response: LlmResponse) -> None:
        turn_of(callback_context).understand_as(Understanding.of(llm_response))
        if llm_response.content and llm_response.content.parts:
            del llm_response.content.parts[MAX_CALLS:]

    return LlmAgent(
        name="router",
        description="Keeps a person's tasks and lists by conversation.",
        model=brain,
        instruction=instruction,
        include_contents="none",
        tools=[ExpertTool(expert, turn_of) for expert in experts.values()],
        before_model_callback=before_model,
        after_model_callback=after_model,
    )


def _said(role: str, text: str, wav: bytes | None = None) -> types.Content:
    sound = [types.Part.from_bytes(data=wav, mime_type="audio/wav")] if wav else []
    return types.Content(role=role, parts=[types.Part(text=text), *sound])


def _flat(schema: Json) -> Json:
    """Without the unions and bookkeeping that some models stumble on."""
    properties = {}
    for name, field in schema["properties"].items():
        options = [one for one in field.get("anyOf", []) if one.get("type") != "null"]
        merged = field | (options[0] if len(options) == 1 else {})
        kept = ("type", "enum", "description", *(() if len(options) == 1 else ("anyOf",)))
        properties[name] = {key: merged[key] for key in kept if key in merged}
        if "items" in merged:
            properties[name]["items"] = {"type": merged["items"].get("type", "string")}
    return {"type": "object", "properties": properties, "required": schema.get("required", [])}
