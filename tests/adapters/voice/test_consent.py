"""A spoken answer confirms only if it is clearly not a "no"."""

import numpy as np
import pytest

from tasktalk.adapters.voice.audio import INPUT_HZ, silence
from tasktalk.adapters.voice.engines.interfaces import FirstWord, Transcript
from tasktalk.adapters.voice.input.confidence import Certainty, assess
from tasktalk.protocol import Cues


@pytest.mark.parametrize(
    ("text", "confidence", "first_word", "words", "certainty"),
    [
        ("Go.", 0.9, None, "Go.", Certainty.DOUBTFUL),
        ("Oh, do.", 0.9, None, "Oh, do.", Certainty.DOUBTFUL),
        ("Go.", 0.7, FirstWord(yes=0, no=0.2, as_written=0.6), "No.", Certainty.SURE),
        ("Go.", 0.9, FirstWord(yes=0.01, no=0.01, as_written=0.9), "Go.", Certainty.DOUBTFUL),
        ("Go on.", 0.7, FirstWord(yes=0, no=0.2, as_written=0.6), "Go on.", Certainty.DOUBTFUL),
        ("Go on.", 0.7, FirstWord(yes=0, no=0.01, as_written=0.9), "Go on.", Certainty.SURE),
        ("Yeah.", 0.7, FirstWord(yes=0.5, no=0.3, as_written=0.5), "Yeah.", Certainty.DOUBTFUL),
        ("Yes.", 0.3, FirstWord(yes=0.4, no=0.02, as_written=0.3), "Yes.", Certainty.SURE),
        ("Yes.", 0.1, FirstWord(yes=0.05, no=0, as_written=0.05), "Yes.", Certainty.NOISE),
    ],
)
def test_the_sound_decides(text, confidence, first_word, words, certainty):
    heard = Transcript(text, confidence, first_word=first_word)
    taken, trusted = assess(heard, clarity=0.9, awaiting="confirmation")
    assert (taken.text, trusted) == (words, certainty)


@pytest.mark.parametrize(("word", "is_yes"), [("Yes.", True), ("No.", False)])
async def test_whisper_tells_a_soft_yes_from_a_soft_no(speech, say, word, is_yes):
    sound = np.concatenate([silence(INPUT_HZ // 2), say(word) * 0.02, silence(INPUT_HZ // 5)])
    recognition = speech.recogniser.begin(Cues([], "confirmation"))
    recognition.feed(sound + np.random.default_rng(1).normal(0, 3e-4, len(sound)).astype("f4"))
    heard = await recognition.so_far()
    assert (heard.first_word.yes > heard.first_word.no) == is_yes
    taken, certainty = assess(heard, clarity=0.5, awaiting="confirmation")
    assert (taken.text, certainty) == (word, Certainty.SURE)


async def test_a_browsers_misheard_no_is_asked_about_again(caller, assistant):
    for message in ("delete the rice", "Do."):
        caller.tell("text", message=message)
        await caller.next("reply")
    assert [turn.doubtful for turn in assistant.turns] == [False, True]
