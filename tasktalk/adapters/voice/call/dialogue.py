"""One call's exchanges with the Router: understood ahead of time, acted on strictly in order."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from functools import partial

from tasktalk.adapters.voice.adapter import VoiceAdapter
from tasktalk.adapters.voice.call.transport import Outbox
from tasktalk.adapters.voice.input.audio_capture import spliced
from tasktalk.adapters.voice.input.transcripts import (
    awaits_a_place,
    carries_on,
    closes_a_list,
    continued,
    cuts_in,
    ends_with,
    names_things,
    opens_a_request,
    trails_off,
)
from tasktalk.adapters.voice.input.turn_detector import Verdict
from tasktalk.errors import Refusal
from tasktalk.protocol import MAX_MESSAGE_CHARS, Assistant, Draft, Reply, Utterance

log = logging.getLogger(__name__)

APOLOGY = "Sorry, something went wrong on my side. Please try that again."


@dataclass
class Proposal:
    """A turn as it would be if it ended now."""

    utterance: Utterance
    draft: Draft | None = None

    @property
    def verdict(self) -> Verdict:
        if trails_off(self.utterance.text):
            return Verdict.UNFINISHED
        text, titles = self.utterance.text, self.additions
        if not self.stands_alone:  # a question would cut a list in two
            return Verdict.LISTING if titles or names_things(text) else Verdict.UNSURE
        if not (titles and ends_with(text, titles[-1])):
            return Verdict.WHOLE
        is_listing = (self.utterance.amends or titles[1:]) and not closes_a_list(text, titles[-1])
        is_listing = is_listing or awaits_a_place(text)
        return Verdict.LISTING if is_listing else Verdict.ENDS_ON_ITEM

    @property
    def additions(self) -> list[str]:
        return self.draft.additions if self.draft else []

    @property
    def transcript(self) -> str:
        return self.draft.transcript if self.draft else self.utterance.text

    @property
    def stands_alone(self) -> bool:
        return self.draft is not None and self.draft.gist in ("whole", "stop")

    def discard(self) -> None:
        if self.draft:
            self.draft.discard()


class Dialogue:
    def __init__(self, assistant: Assistant, adapter: VoiceAdapter, outbox: Outbox) -> None:
        self._assistant = assistant
        self._adapter = adapter
        self._speaker = adapter.speaker
        self._outbox = outbox
        self._last_job: asyncio.Task[None] | None = None
        self._unsettled: Proposal | None = None
        """The last spoken turn, for as long as more words could still belong to it."""
        self._amendable = False

    def interrupt(self) -> None:
        self._enqueue(self._adapter.handle_interrupt)

    def refresh_cues(self) -> None:
        self._enqueue(self._adapter.refresh_cues)

    async def caught_up(self) -> None:
        """Cancelling this wait cancels none of the work."""
        if self._last_job:
            await asyncio.wait([self._last_job])

    async def propose(self, utterance: Utterance, *, is_a_preview: bool = False) -> Proposal:
        """Understands speech, as a turn of its own or as the rest of the last one."""
        await self.caught_up()
        draft = partial(self._draft, is_a_preview=is_a_preview)
        last = self._unsettled if self._amendable else None
        if last is None or utterance.doubtful:
            return await draft(utterance)
        earlier, is_linked = last.utterance, carries_on(utterance.text)
        is_an_item = bool(last.additions) and not (is_linked or opens_a_request(utterance.text))
        text = continued(earlier.text, utterance.text, ", " if is_an_item else " ")
        if len(text) > MAX_MESSAGE_CHARS:
            return await draft(utterance)
        if not (is_linked or is_an_item):
            alone = await draft(utterance)
            if alone.stands_alone:
                return alone
            alone.discard()
        joined = replace(
            earlier,
            text=text,
            wav=spliced(earlier.wav, utterance.wav),
            unclear=earlier.unclear + utterance.unclear,
            guessed=earlier.guessed + utterance.guessed,
            amends=True,
        )
        return await draft(joined)

    async def continued_by(self, utterance: Utterance | None) -> Utterance | None:
        """The last turn, if this speech is likely to be more of it. None stands for no words."""
        await self.caught_up()
        last = self._unsettled if self._amendable else None
        if last is None or (utterance and cuts_in(utterance.text)):
            return None
        is_open = last.additions or not last.stands_alone
        return last.utterance if is_open or (utterance and carries_on(utterance.text)) else None

    async def propose_in_place(self, whole: Utterance) -> Proposal:
        """For the last turn and what followed it, heard together."""
        await self.caught_up()
        return await self._draft(replace(whole, amends=True), is_a_preview=False)

    def preview(self, proposal: Proposal) -> None:
        """Shows a turn that is still going on."""
        self._outbox.post("partial", text=proposal.utterance.text, tasks=proposal.additions)

    def answer_spoken(self, proposal: Proposal) -> None:
        if not proposal.utterance.amends:
            self.settle()
        self._unsettled = proposal
        self._outbox.post("caption", text=proposal.utterance.text, amends=proposal.utterance.amends)
        if proposal.draft and proposal.draft.gist == "stop":
            self.settle()
        self._answer(proposal)

    def answer_typed(self, utterance: Utterance) -> None:
        self.settle()
        self._speaker.mark_read()
        self.interrupt()
        self._answer(Proposal(utterance))

    def settle(self) -> None:
        """Sends the transcript only now, so that an amended turn still has exactly one."""
        turn, self._unsettled = self._unsettled, None
        if turn is None:
            return

        def send(_: object = None) -> None:
            self._outbox.post("transcript", text=turn.transcript)

        if turn.utterance.wav and self._last_job and not self._last_job.done():
            self._last_job.add_done_callback(send)  # The brain may still be listening to it.
        else:
            send()

    async def _draft(self, utterance: Utterance, *, is_a_preview: bool) -> Proposal:
        # Sound is dear to send, so the brain gets it only once the turn is over.
        is_early = is_a_preview or utterance.wav
        early = replace(utterance, wav=None, provisional=True) if is_early else utterance
        try:
            return Proposal(utterance, await self._assistant.understand(early))
        except Exception:
            # The turn is not over, so this is no time to complain: `_act` will try again.
            log.debug("Understanding ahead of time failed", exc_info=True)
            return Proposal(utterance)

    def _answer(self, proposal: Proposal) -> None:
        self._speaker.expect_answer()
        self._enqueue(lambda: self._act(proposal))
        self.refresh_cues()

    async def _act(self, proposal: Proposal) -> None:
        reply: Reply | None = None
        try:
            draft = await self._final_draft(proposal)
            if draft.gist == "stop":
                draft.discard()
            else:
                reply = await draft.commit()
        except Refusal as refusal:
            worded = await self._assistant.word_refusal(refusal, proposal.utterance)
            self._outbox.post("error", message=worded)
        finally:
            # Amending a turn that failed would take back the one before it.
            self._amendable = reply is not None
            self._speaker.account_for_dropped(proposal.utterance.amends and reply is not None)
            self._speaker.answer(reply)

    async def _final_draft(self, proposal: Proposal) -> Draft:
        if proposal.draft and (proposal.draft.gist == "stop" or not proposal.utterance.wav):
            return proposal.draft
        proposal.discard()
        proposal.draft = await self._assistant.understand(proposal.utterance)
        if proposal.transcript != proposal.utterance.text:
            self._outbox.post("caption", text=proposal.transcript, amends=True)
        return proposal.draft

    def _enqueue(self, job: Callable[[], Awaitable[None]]) -> None:
        self._last_job = asyncio.create_task(self._run_after(self._last_job, job))

    async def _run_after(
        self, earlier: asyncio.Task[None] | None, job: Callable[[], Awaitable[None]]
    ) -> None:
        if earlier:
            await asyncio.wait([earlier])
        try:
            await job()
        except Refusal as refusal:
            self._outbox.post("error", message=str(refusal))
        except Exception:
            log.exception("A voice turn failed")
            self._outbox.post("error", message=APOLOGY)
