"""The embedded brain, behind ADK's model interface."""

import asyncio
from collections.abc import AsyncGenerator

from google.adk.models.base_llm import BaseLlm
from google.adk.models.llm_request import LlmRequest
from google.adk.models.llm_response import LlmResponse
from pydantic import ConfigDict

from tasktalk.protocol import Awaiting
from tasktalk.router.brains.embedded.calls import SURE_ACTION, calls_for
from tasktalk.router.brains.embedded.examples import Examples
from tasktalk.router.brains.embedded.language import language_of
from tasktalk.router.brains.embedded.tagger import Clause, Tagger
from tasktalk.router.brains.understanding import Understanding, awaiting_of, message_of
from tasktalk.sessions.state import Call

NEEDS_NO_SECOND_OPINION = 0.85


class EmbeddedBrain(BaseLlm):
    model_config = ConfigDict(arbitrary_types_allowed=True)

    model: str = "embedded"
    tagger: Tagger
    examples: Examples

    async def generate_content_async(
        self, llm_request: LlmRequest, stream: bool = False
    ) -> AsyncGenerator[LlmResponse, None]:
        understanding = await self.understand(message_of(llm_request), awaiting_of(llm_request))
        yield understanding.as_response()

    async def understand(self, text: str, awaiting: Awaiting | None) -> Understanding:
        return await asyncio.to_thread(self._understand, text, awaiting)

    def _understand(self, text: str, awaiting: Awaiting | None) -> Understanding:
        reading = self.tagger.read(text, awaiting)
        clauses = reading.clauses
        routed = [self._routed(clause) for clause in clauses]
        # The tagger may cut a sentence of an unknown kind in two.
        is_all_unknown = len(clauses) > 1 and not any(isinstance(one, Call) for one in routed)
        whole = self.examples.worded_alike(text) if is_all_unknown else None
        confidences = [one.confidence for one in clauses]
        confidences += [span.confidence for one in clauses for span in one.spans]
        return Understanding(
            calls=[whole] if whole else calls_for(routed),
            brain=self.model,
            reason=", ".join(f"{one.action} ({one.confidence:.2f})" for one in clauses),
            language=language_of(text, reading),
            sure=min(confidences) >= NEEDS_NO_SECOND_OPINION,
        )

    def _routed(self, clause: Clause) -> Clause | Call:
        call = self.examples.worded_alike(clause.text)
        if not call and (
            clause.action in ("off_topic", "offer") or clause.confidence < SURE_ACTION
        ):
            call = self.examples.meant_alike(clause.text)
        return call or clause
