import pytest

from tasktalk.adapters.voice.engines.interfaces import Transcript
from tasktalk.adapters.voice.engines.local.piper import phrase_ends
from tasktalk.adapters.voice.engines.local.whisper import repeats_itself
from tasktalk.adapters.voice.input.confidence import Certainty, assess
from tasktalk.adapters.voice.input.transcripts import continued, parrots, tidied, trails_off


@pytest.mark.parametrize("text", ["Remind me to.", "Add rice and...", "Put it on my", "Buy, um."])
def test_trailing_off(text: str) -> None:
    assert trails_off(text)


@pytest.mark.parametrize("text", ["Tick it off.", "Undo that.", "Wake me at 6 a.m.", ""])
def test_not_trailing_off(text: str) -> None:
    assert not trails_off(text)


def test_halves_join_as_one_sentence() -> None:
    assert continued("Call Mum.", "Tomorrow at five.") == "Call Mum tomorrow at five."
    assert continued("Note that.", "I owe Sam.") == "Note that I owe Sam."
    assert tidied("[cough] Put rice on. The list. Thanks.") == "Put rice on the list. Thanks."


def test_an_answer_is_never_taken_for_an_echo() -> None:
    assert parrots("Delete the rice.", "Delete the rice? Say yes or no.")
    assert not parrots("Yes.", "Delete the rice? Say yes or no.")


def test_repetition() -> None:
    assert repeats_itself("Add rice. Add rice. Add")
    assert not repeats_itself("Add rice to the list and add beans to the list.")


@pytest.mark.parametrize(
    ("text", "confidence", "clarity", "question_open", "certainty"),
    [
        ("Achoo!", 0.9, 0.9, False, Certainty.NOISE),
        ("Thank you.", 0.5, 0.6, False, Certainty.NOISE),
        ("Turn the heating down.", 0.7, 0.7, False, Certainty.NOISE),
        ("Turn the heating down.", 0.85, 0.7, False, Certainty.SURE),
        ("Yes.", 0.2, 0.4, True, Certainty.NOISE),
        ("Yes.", 0.6, 0.4, True, Certainty.SURE),
        ("Yes.", 0.3, 0.9, True, Certainty.DOUBTFUL),
        ("Delete the rise.", 0.3, 0.99, False, Certainty.DOUBTFUL),
        ("Delete the rice.", 0.8, 0.99, False, Certainty.SURE),
    ],
)
def test_trust(
    text: str, confidence: float, clarity: float, question_open: bool, certainty: Certainty
) -> None:
    awaiting = "confirmation" if question_open else None
    assert assess(Transcript(text, confidence), clarity, awaiting)[1] is certainty


def test_phrases_start_short_and_cover_the_text() -> None:
    text = "Added rice and beans and lentils to Shopping. Anything else"
    ends = list(phrase_ends(text))
    assert text[: ends[0]] == "Added"
    assert ends == sorted(set(ends))
    assert ends[-1] == len(text)
