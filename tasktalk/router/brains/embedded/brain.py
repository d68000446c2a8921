"""The embedded brain: the tagger's reading of a message, as calls to the experts."""

import asyncio
import re
from collections.abc import Sequence
from dataclasses import dataclass

from google.adk.models.llm_request import LlmRequest

from tasktalk import languages, metrics
from tasktalk.router.brains.embedded.calls import SURE_ACTION
from tasktalk.router.brains.embedded.clauses import Clause
from tasktalk.router.brains.embedded.date_spans import mend_dates
from tasktalk.router.brains.embedded.examples import Examples
from tasktalk.router.brains.embedded.features import Background
from tasktalk.router.brains.embedded.fixed_answers import bare_skip, fixed_answer
from tasktalk.router.brains.embedded.keeping import keep_words
from tasktalk.router.brains.embedded.labels import Asked
from tasktalk.router.brains.embedded.language import language_of
from tasktalk.router.brains.embedded.merging import calls_for
from tasktalk.router.brains.embedded.tagger import Tagger
from tasktalk.router.brains.embedded.tidying import tidy
from tasktalk.router.understanding import Context, Understanding
from tasktalk.services.text.stems import vocabulary, words_of
from tasktalk.sessions.state import ExpertCall

NEEDS_NO_SECOND_OPINION = 0.85
SURE_OF_BOTH = 0.9
MAX_CHARS = 200
"""Of a clause that is tried in halves against plug-ins' examples."""

JOINT = re.compile(rf"(?i)(?:[,;.،]| +{languages.any_of('requests.between_two')}) +(?=\S)")
_BUT = re.compile(rf"(?i),? {languages.any_of('tidying.but')} ")
_DENIALS = vocabulary("history.not_done") | vocabulary("answers.doubts")
_YIELDING = ("off_topic", "offer", "unsupported", "timer", "time_left", "history", "skip", "pause")
"""A paraphrase of a plug-in's example comes before these, so a plug-in may keep its own timers."""
_DATE_SLOTS = ("when", "due", "lead", "until")


@dataclass(frozen=True)
class EmbeddedBrain:
    tagger: Tagger
    examples: Examples

    async def understand(self, context: Context, request: LlmRequest | None) -> Understanding:
        with metrics.timed(metrics.MODEL_CALL_SECONDS, "embedded"):
            return await asyncio.to_thread(self._understand, context)

    def _understand(self, context: Context) -> Understanding:
        text, background = context.said.text, background_of(context)
        reading = self.tagger.read(text, background)
        stock = fixed_answer(text) or bare_skip(text, background)
        mended = (keep_words(mend_dates(one, context.said_at)) for one in tidy(reading.clauses))
        parts = self._routed(text, [stock] if stock else list(mended))
        is_a_bare_name = background.asked and not stock and text.isascii() and not text.split()[1:]
        return Understanding(
            calls=calls_for(parts),
            brain="embedded",
            reason=", ".join(map(_reason, parts)),
            language=None if is_a_bare_name else language_of(text, reading),
            sure=all(map(_is_sure, parts)),
        )

    def _routed(self, text: str, clauses: Sequence[Clause]) -> list[Clause | ExpertCall]:
        """The clauses, with a call in place of each that an expert's example fits."""
        if all(one.action == "negated" for one in clauses) and (
            deed := self._beside_a_denial(text)
        ):
            return [deed]
        parts = [part for clause in clauses for part in self._parts_of(clause)]
        # The tagger may cut a sentence of an unknown kind in two.
        is_cut = len(parts) > 1 and all(map(_is_fragment, parts[1:]))
        whole = self.examples.worded_alike(text) if is_cut else None
        return [whole] if whole else parts

    def _beside_a_denial(self, text: str) -> Clause | None:
        """In "fed the cat but haven't rung the vet", one thing was done."""
        halves = _BUT.split(text) if len(text) <= MAX_CHARS else []
        affirmed = [half for half in halves if _DENIALS.isdisjoint(words_of(half))]
        clause = (
            self._plain_request(affirmed[0]) if (len(halves), len(affirmed)) == (2, 1) else None
        )
        return clause if clause and clause.action == "complete" else None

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
        is_sure = (
            clause.confidence >= SURE_OF_BOTH and clause.spans and clause.action not in _YIELDING
        )
        return clause if is_sure and not more and not _is_fragment(clause) else None

    def _by_example(self, clause: Clause) -> ExpertCall | None:
        call = self.examples.worded_alike(clause.text)
        is_open = clause.action in _YIELDING or clause.confidence < NEEDS_NO_SECOND_OPINION
        return call or (self.examples.meant_alike(clause.text) if is_open else None)


def background_of(context: Context) -> Background:
    question = context.state.open_question
    asked: Asked | None = context.state.awaiting
    if question and asked == "detail" and question.slot in _DATE_SLOTS:
        asked = "date"
    last = question.calls[-1] if question else context.state.focus.last_call
    prefix = f"{last.expert}_" if last and last.expert != "task" else ""
    return Background(asked, f"{prefix}{last.args.get('action')}" if last else "", context.account)


def _is_unknown(clause: Clause) -> bool:
    return clause.action in ("off_topic", "offer", "unsupported") or clause.confidence < SURE_ACTION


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
