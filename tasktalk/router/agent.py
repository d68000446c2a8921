"""The Router as an ADK agent: one model call, then each function call to its expert's tool."""

import uuid
from collections.abc import AsyncGenerator
from functools import cache
from typing import Any, cast

from google.adk.agents import LlmAgent
from google.adk.agents.readonly_context import ReadonlyContext
from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.adk.sessions import BaseSessionService, Session
from google.adk.sessions.base_session_service import ListSessionsResponse
from google.adk.tools.base_tool import BaseTool
from google.adk.tools.base_toolset import BaseToolset
from google.adk.tools.tool_context import ToolContext
from google.genai import types
from pydantic import BaseModel

from tasktalk.errors import Refusal
from tasktalk.expertise.registry import Experts
from tasktalk.expertise.turn import Expert
from tasktalk.protocol import Json
from tasktalk.router import prompt
from tasktalk.router.agent_run import current_run
from tasktalk.sessions.state import ExpertCall

SETTLED = "_settled"
"""A function call's argument for what the Router has settled, such as that the brain is unsure."""


class RouterModel(BaseLlm):
    """First gives the turn's function calls; once they have run, the templated reply."""

    model: str = "tasktalk"

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        run = current_run.get()
        if run.acting.done():
            failure = run.acting.exception()
            yield _response(_said("model", str(failure or run.acting.result().reply.reply)))
            return
        said = run.context.said
        llm_request.contents = [
            _said(role, text)
            for exchange in run.context.history
            for role, text in zip(("user", "model"), exchange, strict=True)
        ]
        llm_request.contents.append(_said("user", said.text, said.wav))
        calls = await run.understand(llm_request)
        parts = [_function_call(place, call) for place, call in enumerate(calls)]
        yield _response(types.Content(role="model", parts=parts))


def _response(content: types.Content) -> LlmResponse:
    """Without a count of tokens, ADK logs a warning on every turn."""
    no_tokens = types.GenerateContentResponseUsageMetadata(
        prompt_token_count=0, candidates_token_count=0
    )
    return LlmResponse(content=content, usage_metadata=no_tokens)


class ExpertTool(BaseTool):
    def __init__(self, expert: Expert[Any]) -> None:
        super().__init__(name=expert.name, description=expert.description)
        self._declaration = types.FunctionDeclaration(
            name=expert.name,
            description=expert.description,
            parameters_json_schema=_flat_schema(cast(type, expert.request_model)),
        )

    def _get_declaration(self) -> types.FunctionDeclaration:
        return self._declaration

    async def run_async(self, *, args: Json, tool_context: ToolContext) -> Json:
        own = {name: value for name, value in args.items() if name != SETTLED}
        call = ExpertCall(expert=self.name, args=own, **args.get(SETTLED, {}))
        run = current_run.get()
        tool_context.actions.skip_summarization = not run.ends_in_text
        try:
            place = int(tool_context.function_call_id or 0)
            return {"results": await run.perform(place, call)}
        except Refusal as refusal:
            return {"error": str(refusal)}


class ExpertTools(BaseToolset):
    """As one set, since ADK starts a task and a context on every turn for each entry of `tools`."""

    def __init__(self, experts: Experts) -> None:
        super().__init__()
        self._tools: list[BaseTool] = [ExpertTool(expert) for expert in experts.values()]

    async def get_tools(self, readonly_context: ReadonlyContext | None = None) -> list[BaseTool]:
        return self._tools


class UnkeptSessions(BaseSessionService):
    """ADK's session lasts one turn: the history that matters is in our own tables."""

    async def create_session(self, *, app_name: str, user_id: str, **_: Any) -> Session:
        return Session(id=uuid.uuid4().hex, app_name=app_name, user_id=user_id)

    async def get_session(self, **_: Any) -> None:
        return None

    async def list_sessions(self, **_: Any) -> ListSessionsResponse:
        return ListSessionsResponse()

    async def delete_session(self, **_: Any) -> None:
        pass


def build_agent(experts: Experts) -> LlmAgent:
    def instruction(_: object) -> str:
        context = current_run.get().context
        return prompt.instruction(context.said.style, context.state.awaiting)

    return LlmAgent(
        name="router",
        description="Keeps a person's tasks and lists by conversation.",
        model=RouterModel(),
        instruction=instruction,
        include_contents="none",
        tools=[ExpertTools(experts)],
    )


def _function_call(place: int, call: ExpertCall) -> types.Part:
    settled = call.model_dump(mode="json", exclude={"expert", "args"}, exclude_defaults=True)
    args = call.args | {SETTLED: settled} if settled else call.args
    return types.Part(function_call=types.FunctionCall(id=str(place), name=call.expert, args=args))


def _said(role: str, text: str, wav: bytes | None = None) -> types.Content:
    sound = [types.Part.from_bytes(data=wav, mime_type="audio/wav")] if wav else []
    return types.Content(role=role, parts=[types.Part(text=text), *sound])


@cache
def _flat_schema(model: type[BaseModel]) -> Json:
    """Without the unions and bookkeeping that some models stumble on."""
    schema, properties = model.model_json_schema(), {}
    for name, field in schema["properties"].items():
        options = [one for one in field.get("anyOf", []) if one.get("type") != "null"]
        merged = field | (options[0] if len(options) == 1 else {})
        kept = ("type", "enum", "description", *(() if len(options) == 1 else ("anyOf",)))
        properties[name] = {key: merged[key] for key in kept if key in merged}
        if "items" in merged:
            properties[name]["items"] = {"type": merged["items"].get("type", "string")}
    return {"type": "object", "properties": properties, "required": schema.get("required", [])}
