"""A language model as the brain, with the embedded one to check it and to fall back on."""

import asyncio
import logging
from collections.abc import AsyncGenerator, Awaitable, Callable

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from google.genai.types import (
    FinishReason,
    FunctionCallingConfig,
    FunctionCallingConfigMode,
    ToolConfig,
)
from pydantic import ConfigDict, SkipValidation

from tasktalk import metrics
from tasktalk.expertise.registry import Experts
from tasktalk.router.brains import hearing
from tasktalk.router.brains.embedded.brain import EmbeddedBrain
from tasktalk.router.brains.understanding import (
    Understanding,
    awaiting_of,
    is_provisional,
    message_of,
)
from tasktalk.router.guardrails import UntrustworthyError, vet, vet_consent
from tasktalk.sessions.state import Call

log = logging.getLogger(__name__)

Ask = Callable[[LlmRequest], Awaitable[list[Call]]]

_ONLY_CALLS = ToolConfig(
    function_calling_config=FunctionCallingConfig(mode=FunctionCallingConfigMode.ANY)
)
_LEFT_OUT: tuple[object, ...] = (None, "", [])


class CloudBrain(BaseLlm):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    ask: Ask
    embedded: EmbeddedBrain
    experts: SkipValidation[Experts]
    local_first: bool
    timeout_secs: float

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        yield (await self._understand(llm_request)).as_response()

    async def _understand(self, request: LlmRequest) -> Understanding:
        message = message_of(request)
        local = await self.embedded.understand(message, awaiting_of(request))
        if is_provisional(request) or (self.local_first and local.sure):
            return local
        try:
            with metrics.timed(metrics.MODEL_CALL_SECONDS, "cloud"):
                async with asyncio.timeout(self.timeout_secs):
                    if hearing.has_audio(request):
                        return await self._hear(request, message, local)
                    return self._vetted(await self.ask(request), message, local)
        except Exception as error:  # each client has errors of its own, and all end the same way
            why = _cause(error)
            log.warning("The embedded brain stood in for %s: %s", self.model, why)
            reason = f"{self.model} failed ({why}); {local.reason}"
            return local.model_copy(update={"reason": reason, "model_calls": 2})

    async def _hear(self, request: LlmRequest, message: str, local: Understanding) -> Understanding:
        """`message` and `local` are what this machine made of the same sound."""
        awaiting = awaiting_of(request)
        hearing.ask_for_transcript(request)
        calls = await self.ask(request)
        transcript = hearing.take_transcript(calls)
        heard = self._vetted(
            calls, transcript, await self.embedded.understand(transcript, awaiting)
        )
        vet_consent(heard.calls, message, local, self.experts)
        return heard.model_copy(update={"transcript": transcript})

    def _vetted(self, calls: list[Call], message: str, local: Understanding) -> Understanding:
        calls = vet(calls, message, local, self.experts)
        reason = ", ".join(str(call.args.get("action", call.expert)) for call in calls)
        return Understanding(calls=calls, brain=self.model, reason=reason, language=local.language)


async def ask_model(llm: BaseLlm, request: LlmRequest) -> list[Call]:
    request.model, request.config.labels = llm.model, None
    request.config.tool_config = _ONLY_CALLS
    calls = []
    async for response in llm.generate_content_async(request):
        if response.error_code or response.finish_reason not in (None, FinishReason.STOP):
            raise UntrustworthyError("it stopped before the end of its answer")
        for call in response.get_function_calls():
            given = (call.args or {}).items()
            args = {name: value for name, value in given if value not in _LEFT_OUT}
            calls.append(Call(expert=call.name or "", args=args))
    return calls


def _cause(error: Exception) -> str:
    """Never the provider's own message, which may repeat the key or the person's words."""
    if isinstance(error, UntrustworthyError):
        return str(error)
    status = getattr(error, "status_code", None) or getattr(error, "code", None)
    return f"HTTP {status}" if isinstance(status, int) else type(error).__name__
