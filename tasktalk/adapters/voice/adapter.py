"""Translates between one call's sound and the Router's utterances and replies."""

from collections.abc import AsyncGenerator
from contextlib import aclosing
from dataclasses import replace

from tasktalk.adapters.base import ModalityAdapter
from tasktalk.adapters.voice.call.transport import Outbox
from tasktalk.adapters.voice.engines.interfaces import Phrase
from tasktalk.adapters.voice.engines.loader import Models
from tasktalk.adapters.voice.input.confidence import (
    Certainty,
    assess,
    guessed_words,
    is_near_no,
    unclear_words,
)
from tasktalk.adapters.voice.input.recording import Recording
from tasktalk.adapters.voice.input.transcripts import parrots
from tasktalk.adapters.voice.output.speaker import Speaker
from tasktalk.protocol import Assistant, Cues, Reply, Utterance


class VoiceAdapter(ModalityAdapter[Recording | str, Phrase]):
    def __init__(
        self,
        assistant: Assistant,
        models: Models,
        outbox: Outbox,
        *,
        user_id: str,
        conversation_id: str,
        timezone: str | None,
    ) -> None:
        self.speaker = Speaker(outbox, self.synthesize)
        self.cues = Cues([], None)
        self._assistant = assistant
        self._models = models
        self._interruptions = 0
        self._conversation = user_id, conversation_id
        self._blank = Utterance(
            user_id=user_id, conversation_id=conversation_id, timezone=timezone, style="voice"
        )

    async def transcribe(self, raw: Recording | str) -> Utterance:
        """Noise, and the reply's own echo, give an utterance with no text."""
        if isinstance(raw, str):
            # A browser's recogniser may have written it.
            may_be_no = self.cues.awaiting == "confirmation" and is_near_no(raw)
            return replace(self._blank, text=raw, doubtful=may_be_no)
        heard, certainty = assess(await raw.so_far(), raw.clarity, self.cues.awaiting)
        # People choose by repeating the words that they were offered.
        echoed = self.cues.awaiting != "choice" and parrots(heard.text, raw.over)
        if certainty is Certainty.NOISE or echoed:
            return self._blank
        return replace(
            self._blank,
            text=heard.text,
            wav=heard.wav,
            sent_at=raw.began_at,
            unclear=unclear_words(heard),
            guessed=guessed_words(heard),
            doubtful=certainty is Certainty.DOUBTFUL,
        )

    async def synthesize(self, reply: Reply) -> AsyncGenerator[Phrase, None]:
        """Yields nothing if there is no voice for the reply's language."""
        speech, interruptions = self._models.speech, self._interruptions
        if speech and (voice := speech.voice_for(reply.language)):
            async with aclosing(voice.stream(reply.reply)) as phrases:
                async for phrase in phrases:
                    if self._interruptions != interruptions:
                        return
                    yield phrase

    async def handle_interrupt(self) -> None:
        self._interruptions += 1
        heard_chars = self.speaker.drop()
        if heard_chars is not None:
            await self._assistant.cut_short(*self._conversation, heard_chars)

    async def news(self) -> AsyncGenerator[Reply, None]:
        """A question that waits in another conversation can't be answered in this one."""
        user_id, conversation_id = self._conversation
        async with aclosing(self._assistant.news(user_id, "voice")) as replies:
            async for reply in replies:
                is_ours = reply.conversation_id == conversation_id
                yield reply if is_ours else reply.model_copy(update={"awaiting": None})

    async def refresh_cues(self) -> None:
        self.cues = await self._assistant.cues(*self._conversation)
