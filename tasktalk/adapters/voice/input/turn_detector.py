"""Turn-taking: a state machine with no I/O, whose only clock is the frames that it is given."""

from dataclasses import dataclass
from enum import Enum, auto

from tasktalk.adapters.voice.audio import FRAME_SECS


@dataclass(frozen=True, kw_only=True)
class Timing:
    onset_secs: float = 0.06
    """Voice for this long begins a turn."""
    pause_secs: float = 0.06
    """Quiet for this long starts recognition."""
    is_eager: bool = False
    """Recognition starts as soon as the voice fades. For a recogniser that is free to call."""
    faint_secs: float = 0.12
    """A faint voice that lasts this long is more words, and not the end of the last one."""
    whole_secs: float = 0.06
    least_wait_secs: float = 0.12
    """From the start of recognition, so that a fast machine ends no turn between two words."""
    noise_secs: float = 0.2
    item_secs: float = 0.5
    unsure_secs: float = 1.2
    listing_secs: float = 1.7
    unfinished_secs: float = 2.0
    amend_secs: float = 2.0
    """Speech this soon after a turn that ended early may be more of the same turn."""

    long_turn_secs: float = 10
    """Past this the person is dictating: every pause is taken for a thinking pause."""
    long_turn_pause_secs: float = 0.4
    max_turn_secs: float = 120

    peek_secs: float = 4
    """How often sound that never pauses is checked for words."""
    peek_over_reply_secs: float = 1.5
    wordless_secs: float = 3
    """Sound that has brought no new word for this long no longer holds the turn open."""
    false_alarms: int = 2
    """After this many in a row, only words stop a reply, until the room has been calm."""
    calm_secs: float = 3
    loud_wait_secs: float = 0.4
    """How long a reply stays paused for a loud sound that has yet to prove a voice."""


class State(Enum):
    IDLE = auto()
    TALKING = auto()
    PAUSED = auto()
    CLOSING = auto()
    """The turn is over, whatever the microphone says; it awaits its verdict."""


class Verdict(Enum):
    """What the sound so far amounts to."""

    NOISE = auto()
    UNFINISHED = auto()
    UNSURE = auto()
    LISTING = auto()
    """Several items, and no sign that the last has come."""
    ENDS_ON_ITEM = auto()
    """A whole request, but more items could follow."""
    WHOLE = auto()


class Step(Enum):
    """What the call must do."""

    BEGIN = auto()
    PAUSE_REPLY = auto()
    RESUME_REPLY = auto()
    PEEK = auto()
    """Recognise, and report to `peeked`."""
    CONSIDER = auto()
    """Recognise and understand, and report to `judge`."""
    DISCARD = auto()
    """The speech went on: forget what was being considered."""
    DISMISS = auto()
    """It was no turn."""
    ANSWER = auto()
    SETTLE = auto()
    """The last turn can no longer be amended."""


class TurnDetector:
    def __init__(self, timing: Timing) -> None:
        self.state = State.IDLE
        self._timing = timing
        self._now = 0.0
        self._voiced_secs = 0.0
        self._voiced_at = self._began_at = self._considered_at = 0.0
        self._run_began_at = 0.0
        """Turns that each begin before the last has settled are one run of speech."""
        self._verdict: Verdict | None = None
        self._words = 0
        self._new_words_at = 0.0
        self._peek_due_at = 0.0
        self._peeked_at: float | None = None
        self._settle_at: float | None = None
        self._false_alarms = 0
        self._faint_secs = 0.0
        self._loud_secs = 0.0
        self._loud_pauses = 0
        self._resume_at: float | None = None

    @property
    def at_rest(self) -> bool:
        return self.state is State.IDLE and self._settle_at is None and self._resume_at is None

    @property
    def needs_verdict(self) -> bool:
        """Audio has outrun recognition: what follows may belong to the next turn."""
        if self.state is State.PAUSED:
            return self._verdict is None and self._quiet_secs >= self._timing.unsure_secs
        return self.state is State.CLOSING

    def hear(
        self,
        voiced: bool,
        over_reply: bool = False,
        *,
        fading: bool = False,
        loud: bool = False,
        busy: bool = False,
    ) -> list[Step]:
        """Moves time on by one frame. `busy` is whether the recogniser is."""
        self._now += FRAME_SECS
        if self._quiet_secs >= self._timing.calm_secs:
            self._false_alarms = 0
        self._voiced_secs = self._voiced_secs + FRAME_SECS if voiced else 0
        if voiced:
            self._voiced_at = self._now
        self._loud_secs = self._loud_secs + FRAME_SECS if loud else 0
        self._faint_secs += FRAME_SECS if voiced else 0
        may_be_over = self._timing.is_eager and (fading or not voiced)
        goes_on = not may_be_over or self._faint_secs >= self._timing.faint_secs
        match self.state:
            case State.IDLE:
                return self._while_idle(over_reply) + self._pause_for_loud_sound(over_reply)
            case State.TALKING:
                return self._while_talking(may_be_over, busy)
            case State.PAUSED if voiced and goes_on:
                self.state = State.TALKING
                return [Step.DISCARD]
            case _:
                return self._decide()

    def judge(self, verdict: Verdict, words: int) -> list[Step]:
        self._verdict = verdict
        self._count(words, self._voiced_at)
        return self._decide()

    def peeked(self, words: int) -> list[Step]:
        peeked_at, self._peeked_at = self._peeked_at, None
        if peeked_at is None:
            return []
        self._count(words, peeked_at)
        steps = [] if words else [Step.RESUME_REPLY]
        if peeked_at - self._new_words_at >= self._timing.wordless_secs:
            steps += self.finish()
        return steps

    def finish(self) -> list[Step]:
        """Ends the turn that is under way, if any, without waiting for a pause."""
        if self.state is State.TALKING:
            return self._consider(State.CLOSING)
        if self.state is State.PAUSED:
            self.state = State.CLOSING
        return self._decide()

    @property
    def _quiet_secs(self) -> float:
        return self._now - self._voiced_at

    @property
    def _is_long(self) -> bool:
        return self._voiced_at - self._run_began_at >= self._timing.long_turn_secs

    def _while_idle(self, over_reply: bool) -> list[Step]:
        timing = self._timing
        if self._voiced_secs < timing.onset_secs:
            return self._settle_if_due()
        self.state = State.TALKING
        self._began_at = self._new_words_at = self._now
        if self._settle_at is None:
            self._run_began_at = self._now
        self._words = 0
        first_peek_secs = timing.peek_over_reply_secs if over_reply else timing.peek_secs
        self._peek_due_at = self._now + first_peek_secs
        if over_reply and self._false_alarms < timing.false_alarms:
            return [Step.BEGIN, Step.PAUSE_REPLY]
        return [Step.BEGIN]

    def _pause_for_loud_sound(self, over_reply: bool) -> list[Step]:
        """Pausing loses nothing, so it need not wait for the detector. Only so often in a reply."""
        timing = self._timing
        if self.state is not State.IDLE or not over_reply:
            self._resume_at, self._loud_pauses = None, self._loud_pauses * over_reply
        elif self._resume_at is not None and self._now >= self._resume_at:
            self._resume_at = None
            return [Step.RESUME_REPLY]
        elif self._resume_at is None and self._loud_secs >= timing.onset_secs:
            self._loud_pauses += 1
            if max(self._loud_pauses - 1, self._false_alarms) < timing.false_alarms:
                self._resume_at = self._now + timing.loud_wait_secs
                return [Step.PAUSE_REPLY]
        return []

    def _while_talking(self, may_be_over: bool, busy: bool) -> list[Step]:
        timing = self._timing
        if self._now - self._began_at >= timing.max_turn_secs:
            return self.finish()
        pause_secs = timing.long_turn_pause_secs if self._is_long else timing.pause_secs
        if self._quiet_secs >= pause_secs or (may_be_over and not (self._is_long or busy)):
            return self._consider(State.PAUSED)
        if self._now >= self._peek_due_at and self._peeked_at is None:
            self._peeked_at, self._peek_due_at = self._now, self._now + timing.peek_secs
            return [Step.PEEK]
        return []

    def _consider(self, state: State) -> list[Step]:
        self.state, self._verdict = state, None
        self._considered_at, self._faint_secs = self._now, 0
        return [Step.CONSIDER]

    def _count(self, words: int, until: float) -> None:
        if words > self._words:
            self._new_words_at = until
        self._words = words

    def _decide(self) -> list[Step]:
        if self.state not in (State.PAUSED, State.CLOSING) or self._verdict is None:
            return []
        if self._verdict is Verdict.NOISE:
            if self.state is State.PAUSED and self._quiet_secs < self._timing.noise_secs:
                return []
            self.state, self._peeked_at = State.IDLE, None
            self._false_alarms += 1
            return [Step.DISMISS]
        only_noise_lately = self._now - self._new_words_at >= self._timing.wordless_secs
        if self.state is State.CLOSING or only_noise_lately:
            return self._answer(amend_secs=0)
        is_too_soon = self._now - self._considered_at < self._timing.least_wait_secs
        if is_too_soon or self._quiet_secs < self._patience_secs():
            return []
        return self._answer(self._timing.amend_secs)

    def _patience_secs(self) -> float:
        timing = self._timing
        by_verdict = {
            Verdict.WHOLE: timing.whole_secs,
            Verdict.ENDS_ON_ITEM: timing.item_secs,
            Verdict.UNSURE: timing.unsure_secs,
            Verdict.LISTING: timing.listing_secs,
        }
        is_usual = self._verdict in by_verdict and not self._is_long
        return by_verdict[self._verdict] if self._verdict and is_usual else timing.unfinished_secs

    def _answer(self, amend_secs: float) -> list[Step]:
        self.state, self._peeked_at, self._false_alarms = State.IDLE, None, 0
        self._settle_at = self._voiced_at + amend_secs
        return [Step.ANSWER, *self._settle_if_due()]

    def _settle_if_due(self) -> list[Step]:
        if self._settle_at is None or self._now < self._settle_at:
            return []
        self._settle_at = None
        return [Step.SETTLE]
