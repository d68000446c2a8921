"""Runs the turn-taking machine on one microphone, and carries out its steps."""

import asyncio
import logging
from collections import deque
from contextlib import closing
from dataclasses import dataclass, replace

from tasktalk import metrics
from tasktalk.adapters.voice.adapter import VoiceAdapter
from tasktalk.adapters.voice.audio import Samples
from tasktalk.adapters.voice.call.dialogue import Dialogue, Proposal
from tasktalk.adapters.voice.call.transport import Outbox
from tasktalk.adapters.voice.engines.interfaces import Speech
from tasktalk.adapters.voice.input.confidence import CLEAR_VOICE
from tasktalk.adapters.voice.input.recording import PRE_ROLL_FRAMES, Recording
from tasktalk.adapters.voice.input.transcripts import starts_afresh, words_of
from tasktalk.adapters.voice.input.turn_detector import State, Step, Timing, TurnDetector, Verdict
from tasktalk.adapters.voice.input.vad import Frame, VoiceActivityDetector
from tasktalk.protocol import Utterance

log = logging.getLogger(__name__)


@dataclass
class _PendingSpeech:
    """Sound that may turn out to be a turn, and the work being done on it."""

    recording: Recording
    words: Utterance | None = None
    joined: Recording | None = None
    """Set if the proposal is of this sound together with the last turn's."""
    proposal: Proposal | None = None
    considering: asyncio.Task[None] | None = None
    peeking: asyncio.Task[None] | None = None

    def discard(self) -> None:
        if self.considering:
            self.considering.cancel()
        if self.proposal:
            self.proposal.discard()
        self.considering = self.proposal = self.joined = None

    def close(self) -> None:
        self.discard()
        if self.peeking:
            self.peeking.cancel()
        self.recording.close()


class Listener:
    def __init__(
        self, speech: Speech, adapter: VoiceAdapter, dialogue: Dialogue, outbox: Outbox
    ) -> None:
        self._recogniser = speech.recogniser
        self._is_busy = speech.is_busy
        self._adapter = adapter
        self._speaker = adapter.speaker
        self._dialogue = dialogue
        self._outbox = outbox
        self._vad = VoiceActivityDetector(speech.new_detector())
        self._turns = TurnDetector(Timing(is_eager=speech.is_local))
        self._pre_roll: deque[Frame] = deque(maxlen=PRE_ROLL_FRAMES)
        self._turn: _PendingSpeech | None = None
        self._last: Recording | None = None
        """Of the last turn, if hearing it again costs nothing."""
        self._may_hear_again = speech.is_local

    @property
    def in_turn(self) -> bool:
        return self._turns.state is not State.IDLE

    @property
    def at_rest(self) -> bool:
        return self._turns.at_rest

    async def hear(self, samples: Samples) -> None:
        """Takes one frame. Holds the caller back when the audio runs ahead of recognition."""
        played = self._speaker.playback.in_the_air()
        frame = self._vad.hear(samples, played, self._adapter.cues.awaiting is not None)
        self._pre_roll.append(frame)
        if self._turn:
            self._turn.recording.add(frame)
        self._take(
            self._turns.hear(
                frame.voiced,
                self._speaker.playing,
                fading=frame.is_fading,
                loud=frame.is_loud,
                busy=self._is_busy(),
            )
        )
        await self._verdict_if_needed()

    async def finish_turn(self) -> None:
        self._take(self._turns.finish())
        await self._verdict_if_needed()

    def close(self) -> None:
        if self._turn:
            self._turn.close()

    async def _verdict_if_needed(self) -> None:
        if self._turns.needs_verdict and self._turn and self._turn.considering:
            await asyncio.wait([self._turn.considering])

    def _take(self, steps: list[Step]) -> None:
        for step in steps:
            match step, self._turn:
                case Step.BEGIN, _:
                    self._begin()
                case Step.PAUSE_REPLY, _:
                    self._speaker.pause()
                case Step.RESUME_REPLY, _:
                    self._speaker.resume()
                case Step.PEEK, _PendingSpeech() as turn:
                    turn.peeking = asyncio.create_task(self._peek(turn))
                case Step.CONSIDER, _PendingSpeech() as turn:
                    turn.considering = asyncio.create_task(self._consider(turn))
                case Step.DISCARD, _PendingSpeech() as turn:
                    turn.discard()
                case Step.ANSWER, _PendingSpeech(proposal=Proposal() as proposal) as turn:
                    turn.proposal = None
                    is_whole = turn.joined or not proposal.utterance.amends
                    heard = turn.joined or turn.recording
                    self._last = heard if is_whole and self._may_hear_again else None
                    self._dialogue.answer_spoken(proposal)
                    self._pre_roll.clear()
                    self._end(turn)
                case Step.DISMISS, _PendingSpeech() as turn:
                    self._end(turn)
                case Step.SETTLE, _:
                    self._dialogue.settle()

    def _begin(self) -> None:
        self._speaker.yield_floor()
        playback = self._speaker.playback
        over = playback.text[: playback.heard_chars] if len(playback.in_the_air()) else ""
        recognition = self._recogniser.begin(self._adapter.cues)
        self._turn = _PendingSpeech(Recording(recognition, self._pre_roll, over))

    def _end(self, turn: _PendingSpeech) -> None:
        turn.close()
        self._turn = None
        self._speaker.take_floor()

    async def _peek(self, turn: _PendingSpeech) -> None:
        utterance = await self._recognise(turn)
        self._take(self._turns.peeked(len(words_of(utterance.text)) if utterance else 0))
        if utterance and self._turns.state is State.TALKING:
            proposal = await self._dialogue.propose(utterance, is_a_preview=True)
            proposal.discard()
            self._dialogue.preview(proposal)

    async def _consider(self, turn: _PendingSpeech) -> None:
        utterance = await self._recognise(turn)
        if whole := await self._recognise_with_last(turn, utterance):
            turn.proposal = await self._dialogue.propose_in_place(whole)
        elif utterance:
            turn.proposal = await self._dialogue.propose(utterance)
        if (proposal := turn.proposal) is None:
            self._take(self._turns.judge(Verdict.NOISE, words=0))
            return
        words = len(words_of((whole or utterance or proposal.utterance).text))
        self._take(self._turns.judge(proposal.verdict, words))
        if turn.proposal and proposal.verdict is not Verdict.WHOLE:
            self._dialogue.preview(proposal)

    async def _recognise_with_last(
        self, turn: _PendingSpeech, alone: Utterance | None
    ) -> Utterance | None:
        """A word or two of a list are misheard by themselves, so all of it is heard again."""
        is_speech = alone or turn.recording.clarity >= CLEAR_VOICE
        if not (self._last and is_speech and (earlier := await self._dialogue.continued_by(alone))):
            return None
        recognition = self._recogniser.begin(self._adapter.cues)
        with closing(joined := self._last.followed_by(turn.recording, recognition)):
            whole = await self._transcribe(joined)
        if whole is None:
            return None
        if len(words_of(whole.text)) <= len(words_of(earlier.text)):
            if not (alone and alone.guessed):
                return None
            # Heard badly alone and not at all together, it is likelier an item than a new request.
            whole = replace(whole, guessed=whole.guessed + alone.guessed)
        elif alone and not alone.doubtful and starts_afresh(earlier.text, whole.text, alone.text):
            return None
        if turn.words is None:
            self._dialogue.interrupt()
            turn.words = replace(whole, doubtful=True)
        turn.joined = joined
        return whole

    async def _recognise(self, turn: _PendingSpeech) -> Utterance | None:
        """The words so far. The first ones to arrive end any reply."""
        if utterance := await self._transcribe(turn.recording):
            if turn.words is None:
                self._dialogue.interrupt()
            turn.words = utterance
            return utterance
        # What came later drowned words that were heard, and may have been "no, don't".
        return turn.words and replace(turn.words, wav=None, doubtful=True)

    async def _transcribe(self, recording: Recording) -> Utterance | None:
        try:
            with metrics.STAGE_SECONDS.labels("recognise").time():
                utterance = await self._adapter.transcribe(recording)
        except Exception:
            log.exception("Speech could not be recognised")
            self._outbox.post("error", message="Sorry, I couldn't listen to that just now.")
            return None
        return utterance if utterance.text else None
