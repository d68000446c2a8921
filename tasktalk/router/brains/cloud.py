"""A language model as the brain, with the embedded one to check it and to fall back on."""

import asyncio
import json
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.genai.types import (
    FinishReason,
    FunctionCallingConfig,
    FunctionCallingConfigMode,
    FunctionDeclaration,
    ToolConfig,
    UserContent,
)

from tasktalk import metrics
from tasktalk.arguments import unquoted
from tasktalk.expertise.registry import Experts
from tasktalk.router import prompt
from tasktalk.router.brains import transcription
from tasktalk.router.brains.embedded.brain import EmbeddedBrain
from tasktalk.router.guardrails import UntrustworthyError, check_calls, check_consent
from tasktalk.router.understanding import Context, Understanding
from tasktalk.sessions.state import ExpertCall

log = logging.getLogger(__name__)

Ask = Callable[[Context, LlmRequest], Awaitable[list[ExpertCall]]]

_ONLY_CALLS = ToolConfig(
    function_calling_config=FunctionCallingConfig(mode=FunctionCallingConfigMode.ANY)
)
LOAD_SECS = 300
_LEFT_OUT: tuple[object, ...] = (None, "", [])


@dataclass(frozen=True)
class CloudBrain:
    model: str
    ask: Ask
    embedded: EmbeddedBrain
    experts: Experts
    local_first: bool
    timeout_secs: float

    async def understand(self, context: Context, request: LlmRequest) -> Understanding:
        local = await self.embedded.understand(context, request)
        if context.said.provisional or (self.local_first and local.sure):
            return local
        try:
            with metrics.timed(metrics.MODEL_CALL_SECONDS, "cloud"):
                async with asyncio.timeout(self.timeout_secs):
                    if context.said.wav:
                        return await self._hear(context, request, local)
                    return self._checked(await self.ask(context, request), context.said.text, local)
        except Exception as error:  # each client has errors of its own, and all end the same way
            why = _cause(error)
            log.warning("The embedded brain stood in for %s: %s", self.model, why)
            reason = f"{self.model} failed ({why}); {local.reason}"
            return replace(local, reason=reason, model_calls=2)

    async def _hear(
        self, context: Context, request: LlmRequest, local: Understanding
    ) -> Understanding:
        """`local` is what this machine made of the same sound, and it has to agree to a yes."""
        transcription.ask_for_transcript(request)
        calls = await self.ask(context, request)
        transcript = transcription.take_transcript(calls)
        said = replace(context.said, text=transcript)
        second_opinion = await self.embedded.understand(replace(context, said=said), request)
        heard = self._checked(calls, transcript, second_opinion)
        check_consent(heard.calls, context.said, local, self.experts)
        return replace(heard, transcript=transcript)

    def _checked(
        self, calls: list[ExpertCall], message: str, local: Understanding
    ) -> Understanding:
        calls = check_calls(calls, message, local, self.experts)
        reason = ", ".join(str(call.args.get("action", call.expert)) for call in calls)
        return Understanding(calls=calls, brain=self.model, reason=reason, language=local.language)


async def ask_with_account(llm: BaseLlm, context: Context, request: LlmRequest) -> list[ExpertCall]:
    """The account goes in a message of its own, as no user's words may be in the system prompt."""
    data = {"account": prompt.account_data(context.account, context.said.text)}
    request.contents.insert(-1, UserContent(json.dumps(data, ensure_ascii=False)))
    return await ask_model(llm, request)


async def ask_model(llm: BaseLlm, request: LlmRequest) -> list[ExpertCall]:
    request.model, request.config.labels = llm.model, None
    request.config.tool_config = _ONLY_CALLS
    declared = (one for tool in request.config.tools or () for one in _declarations(tool))
    schemas = {one.name: one.parameters_json_schema or {} for one in declared}
    calls = []
    async for response in llm.generate_content_async(request):
        if response.error_code or response.finish_reason not in (None, FinishReason.STOP):
            raise UntrustworthyError("it stopped before the end of its answer")
        for call in response.get_function_calls():
            given = unquoted(call.args or {}, schemas.get(call.name, {})).items()
            args = {name: value for name, value in given if value not in _LEFT_OUT}
            calls.append(ExpertCall(expert=call.name or "", args=args))
    return calls


def _declarations(tool: object) -> list[FunctionDeclaration]:
    return getattr(tool, "function_declarations", None) or []


class LettingItLoad:
    """Lets one request outlive its turn, since Ollama gives up loading a model if we hang up."""

    def __init__(self, ask: Ask) -> None:
        self._ask = ask
        self._left_running: asyncio.Task[list[ExpertCall]] | None = None

    async def __call__(self, context: Context, request: LlmRequest) -> list[ExpertCall]:
        task = asyncio.create_task(asyncio.wait_for(self._ask(context, request), LOAD_SECS))
        task.add_done_callback(lambda ended: ended.cancelled() or ended.exception())
        try:
            return await asyncio.shield(task)
        except asyncio.CancelledError:
            if self._left_running is None or self._left_running.done():
                self._left_running = task
            else:
                task.cancel()
            raise


def _cause(error: Exception) -> str:
    """Never the provider's own message, which may repeat the key or the person's words."""
    if isinstance(error, UntrustworthyError):
        return str(error)
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return f"HTTP {status}" if isinstance(status, int) else type(error).__name__
