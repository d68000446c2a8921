"""The embedded brain: the tagger's reading of a message, as calls to the experts."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass

from google.adk.models.llm_request import LlmRequest

from tasktalk import metrics
from tasktalk.protocol import Awaiting
from tasktalk.router.brains.embedded import phrasebook
from tasktalk.router.brains.embedded.calls import SURE_ACTION, calls_for
from tasktalk.router.brains.embedded.examples import Examples
from tasktalk.router.brains.embedded.fixed_answers import fixed_answer
from tasktalk.router.brains.embedded.hints import hinted_calls
from tasktalk.router.brains.embedded.keeping import keep_words
from tasktalk.router.brains.embedded.language import language_of
from tasktalk.router.brains.embedded.new_requests import may_be_a_new_request, stands_alone
from tasktalk.router.brains.embedded.splitting import JOINT, MAX_CHARS, SURE_OF_BOTH, split
from tasktalk.router.brains.embedded.tagger import Clause, Tagger
from tasktalk.router.brains.embedded.tidying import tidy
from tasktalk.router.understanding import Context, Understanding
from tasktalk.sessions.state import ExpertCall

NEEDS_NO_SECOND_OPINION = 0.85


@dataclass(frozen=True)
class EmbeddedBrain:
    tagger: Tagger
    examples: Examples

    async def understand(self, context: Context, request: LlmRequest) -> Understanding:
        text, question = context.said.text, context.state.open_question
        reading = await self.read(text, context.state.awaiting)
        if question and may_be_a_new_request(question, reading, text):
            afresh = await self.read(text, None)
            return afresh if stands_alone(afresh, question) else reading
        return reading

    async def read(self, text: str, awaiting: Awaiting | None) -> Understanding:
        with metrics.timed(metrics.MODEL_CALL_SECONDS, "embedded"):
            return await asyncio.to_thread(self._understand, text, awaiting)

    def _understand(self, text: str, awaiting: Awaiting | None) -> Understanding:
        reading = self.tagger.read(text, awaiting)
        stock = fixed_answer(text)
        clauses = (part for one in reading.clauses for part in split(self.tagger, one))
        parts = self._routed(text, [stock] if stock else list(map(keep_words, tidy(clauses))))
        calls = calls_for(parts)
        is_off_topic = [call.args for call in calls] == [{"action": "off_topic"}]
        is_for_a_plug_in = any(isinstance(part, ExpertCall) for part in parts)
        return Understanding(
            calls=calls,
            brain="embedded",
            alternatives=list(hinted_calls(self.tagger, text)) if is_off_topic else [],
            candidates=[] if is_for_a_plug_in else list(phrasebook.candidates(self.tagger, text)),
            reason=", ".join(map(_reason, parts)),
            language=language_of(text, reading),
            sure=all(map(_is_sure, parts)),
        )

    def _routed(self, text: str, clauses: Sequence[Clause]) -> list[Clause | ExpertCall]:
        """The clauses, with a call in place of each that an expert's example fits."""
        parts = [part for clause in clauses for part in self._parts_of(clause)]
        # The tagger may cut a sentence of an unknown kind in two.
        is_cut = len(parts) > 1 and all(map(_is_fragment, parts[1:]))
        whole = self.examples.worded_alike(text) if is_cut else None
        return [whole] if whole else parts

    def _parts_of(self, clause: Clause) -> list[Clause | ExpertCall]:
        return self._cut_by_example(clause.text) or [self._by_example(clause) or clause]

    def _cut_by_example(self, text: str) -> list[Clause | ExpertCall]:
        """The tagger may as well miss the joint beside a request of a kind that it doesn't know."""
        for joint in JOINT.finditer(text if len(text) <= MAX_CHARS else ""):
            left, right = text[: joint.start()], text[joint.end() :]
            first, second = map(self.examples.worded_alike, (left, right))
            if first:
                rest = (
                    second or self._plain_request(right) or self.examples.carried_on(first, right)
                )
                if rest:
                    return [first, *(self._cut_by_example(right) or [rest])]
            # In "remind me to stretch and log my run", both are things to be reminded of.
            elif second and (one := self._plain_request(left)) and not _takes_a_verb(one):
                return [one, *(self._cut_by_example(right) or [second])]
        return []

    def _plain_request(self, text: str) -> Clause | None:
        clause, *more = tidy(self.tagger.read(text).clauses)
        is_sure = clause.confidence >= SURE_OF_BOTH and bool(clause.spans)
        return clause if is_sure and not more and not _is_fragment(clause) else None

    def _by_example(self, clause: Clause) -> ExpertCall | None:
        call = self.examples.worded_alike(clause.text)
        is_open = _is_unknown(clause) or clause.confidence < NEEDS_NO_SECOND_OPINION
        return call or (self.examples.meant_alike(clause.text) if is_open else None)


def _is_unknown(clause: Clause) -> bool:
    return clause.action in ("off_topic", "offer") or clause.confidence < SURE_ACTION


def _takes_a_verb(clause: Clause) -> bool:
    return any(f"to {title}" in clause.text for title in clause.texts("title"))


def _is_fragment(part: Clause | ExpertCall) -> bool:
    return isinstance(part, Clause) and (_is_unknown(part) or part.action == "also")


def _is_sure(part: Clause | ExpertCall) -> bool:
    if isinstance(part, ExpertCall):
        return not part.unsure
    confidences = [part.confidence, *(span.confidence for span in part.spans)]
    return min(confidences) >= NEEDS_NO_SECOND_OPINION


def _reason(part: Clause | ExpertCall) -> str:
    if isinstance(part, ExpertCall):
        return f"{part.expert} ({'like' if part.unsure else 'worded as'} an example)"
    return f"{part.action} ({part.confidence:.2f})"
