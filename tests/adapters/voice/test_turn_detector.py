"""Turn-taking on a virtual clock: time passes only as frames are given."""

import pytest

from tasktalk.adapters.voice.audio import FRAME_SECS
from tasktalk.adapters.voice.input.turn_detector import State, Step, Timing, TurnDetector, Verdict


class Room(TurnDetector):
    def __init__(self) -> None:
        super().__init__(Timing())

    def voice(self, secs: float, over_reply: bool = False) -> list[Step]:
        return self._run(secs, True, over_reply)

    def quiet(self, secs: float) -> list[Step]:
        return self._run(secs, False, False)

    def said(self, verdict: Verdict, words: int = 3) -> list[Step]:
        self.voice(1)
        assert self.quiet(0.25) == [Step.CONSIDER]
        return self.judge(verdict, words)

    def _run(self, secs: float, voiced: bool, over_reply: bool) -> list[Step]:
        frames = range(round(secs / FRAME_SECS))
        return [step for _ in frames for step in self.hear(voiced, over_reply)]


@pytest.fixture
def room() -> Room:
    return Room()


def test_a_click_begins_nothing(room: Room) -> None:
    assert room.voice(FRAME_SECS) + room.quiet(5) == []


def test_a_whole_request_ends_at_once_and_settles_later(room: Room) -> None:
    assert room.said(Verdict.WHOLE) == [Step.ANSWER]
    assert room.quiet(1.5) == []
    assert room.quiet(0.5) == [Step.SETTLE]
    assert room.at_rest


def test_a_fast_machine_does_not_end_a_turn_between_two_words(room: Room) -> None:
    room.voice(1)
    assert room.quiet(0.1) == [Step.CONSIDER]
    assert room.judge(Verdict.WHOLE, 2) == []
    assert room.voice(0.1) == [Step.DISCARD]


@pytest.mark.parametrize(
    ("verdict", "secs"),
    [
        (Verdict.ENDS_ON_ITEM, 0.5),
        (Verdict.UNSURE, 1.2),
        (Verdict.LISTING, 1.7),
        (Verdict.UNFINISHED, 2),
    ],
)
def test_anything_less_than_whole_waits(room: Room, verdict: Verdict, secs: float) -> None:
    assert room.said(verdict) + room.quiet(secs - 0.35) == []
    assert room.quiet(0.2)[0] == Step.ANSWER


def test_recognition_starts_as_the_voice_fades_and_again_if_it_lasts() -> None:
    turns = TurnDetector(Timing(is_eager=True))
    assert [step for _ in range(20) for step in turns.hear(True)] == [Step.BEGIN]
    fading = [step for _ in range(6) for step in turns.hear(True, fading=True)]
    assert fading == [Step.CONSIDER, Step.DISCARD, Step.CONSIDER]
    assert turns.hear(True) == [Step.DISCARD]


def test_a_busy_recogniser_is_asked_only_at_a_real_pause() -> None:
    turns = TurnDetector(Timing(is_eager=True))
    assert [step for _ in range(20) for step in turns.hear(True, busy=True)] == [Step.BEGIN]
    assert [step for _ in range(6) for step in turns.hear(True, fading=True, busy=True)] == []
    assert [step for _ in range(2) for step in turns.hear(False, busy=True)] == [Step.CONSIDER]


def test_a_loud_sound_pauses_a_reply_at_once_but_only_twice(room: Room) -> None:
    def clatter() -> list[Step]:
        return [step for frame in range(30) for step in room.hear(False, True, loud=frame < 2)]

    assert clatter() == clatter() == [Step.PAUSE_REPLY, Step.RESUME_REPLY]
    assert clatter() == []


def test_an_early_turn_stays_unsettled_while_more_is_being_said(room: Room) -> None:
    room.said(Verdict.WHOLE)
    assert room.quiet(0.5) + room.voice(3) + room.quiet(0.1) == [Step.BEGIN, Step.CONSIDER]
    assert room.judge(Verdict.NOISE, 0) + room.quiet(0.2) == [Step.DISMISS, Step.SETTLE]


def test_audio_that_outruns_recognition_has_to_wait(room: Room) -> None:
    room.voice(1)
    room.quiet(1)
    assert not room.needs_verdict
    room.quiet(0.3)
    assert room.needs_verdict


def test_repeated_false_alarms_stop_pausing_the_reply_until_the_room_is_calm(room: Room) -> None:
    def bark() -> bool:
        steps = room.voice(0.2, over_reply=True) + room.quiet(0.5)
        assert room.judge(Verdict.NOISE, 0) == [Step.DISMISS]
        return Step.PAUSE_REPLY in steps

    assert [bark(), bark(), bark()] == [True, True, False]
    room.quiet(3)
    assert bark()


def test_endless_sound_without_words_lets_the_reply_go_on(room: Room) -> None:
    assert room.voice(2, over_reply=True) == [Step.BEGIN, Step.PAUSE_REPLY, Step.PEEK]
    assert room.peeked(0) == [Step.RESUME_REPLY]


def test_steady_noise_after_a_request_cannot_hold_the_turn_open(room: Room) -> None:
    assert room.voice(7)[-1] == Step.PEEK
    assert room.peeked(4) == []
    assert room.voice(6) == [Step.PEEK]
    assert room.peeked(4) == [Step.CONSIDER]
    assert room.voice(1) == []
    assert room.judge(Verdict.WHOLE, 4) == [Step.ANSWER, Step.SETTLE]


def test_nor_can_a_noise_that_keeps_coming_back(room: Room) -> None:
    room.said(Verdict.UNSURE)
    steps = [step for _ in range(3) for step in room.said(Verdict.UNSURE)]
    assert Step.ANSWER in steps


def test_dictation_outlasts_its_pauses_but_not_two_minutes(room: Room) -> None:
    room.voice(12)
    for words in range(1, 11):
        assert Step.CONSIDER in room.voice(8) + room.quiet(0.5)
        assert room.judge(Verdict.WHOLE, words) + room.quiet(1) == []
    room.voice(15)
    assert room.state is State.CLOSING


def test_short_sentences_one_after_another_become_dictation(room: Room) -> None:
    ended_early = []
    for words in range(1, 9):
        room.voice(2)
        room.quiet(0.5)
        ended_early.append(Step.ANSWER in room.judge(Verdict.WHOLE, words) + room.quiet(0.4))
    assert ended_early == [True] * 3 + [False] * 5
    assert Step.ANSWER in room.quiet(3)
    assert room.said(Verdict.WHOLE) == [Step.ANSWER]
