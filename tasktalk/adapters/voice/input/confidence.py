"""Decides how far to believe a transcript. A recogniser finds words in anything, even a sneeze."""

from dataclasses import replace
from enum import Enum, auto

from tasktalk.adapters.voice.engines.interfaces import Transcript
from tasktalk.adapters.voice.input.transcripts import (
    ANSWERS,
    COMMANDS,
    NEAR_NO,
    NO,
    YES,
    names_things,
    only_sounds,
    tidied,
    words_of,
)
from tasktalk.protocol import MAX_MESSAGE_CHARS, Awaiting

# The detector's peak belief. Coughs and barks seldom reach these; speech nearly always does.
CLEAR_VOICE = 0.8
CERTAIN_VOICE = 0.93

# The recogniser's confidence.
SURE = 0.4
SURE_WITHOUT_CLEAR_VOICE = 0.75
"""Whisper reaches 0.7 on a muffled voice from another room, whose words it can only invent."""
WORTH_ASKING = 0.2

CLEAR_WORD = 0.55
"""A new title with a less likely word is asked about."""
CLEAR_THING = 0.85
"""For a thing to get, which is heard with no sentence around it."""
GUESSED_WORD = 0.45
"""Whisper is steered to products, so below this a product's name proves nothing."""

CLEAR_ODDS = 5
"""How many times likelier than its rival a first word must be, to count as an answer."""


class Certainty(Enum):
    NOISE = auto()
    DOUBTFUL = auto()
    SURE = auto()


def assess(
    heard: Transcript, clarity: float, awaiting: Awaiting | None
) -> tuple[Transcript, Certainty]:
    """Gives the words to act on, and how far to believe them."""
    heard = replace(heard, text=tidied(heard.text)[:MAX_MESSAGE_CHARS])
    certainty = _certainty_of(heard, clarity, awaiting)
    return _as_answer(heard, certainty) if awaiting == "confirmation" else (heard, certainty)


def unclear_words(heard: Transcript) -> tuple[str, ...]:
    enough = CLEAR_THING if names_things(heard.text) else CLEAR_WORD
    return tuple(word for word, chance in heard.word_chances if chance < enough)


def guessed_words(heard: Transcript) -> tuple[str, ...]:
    return tuple(word for word, chance in heard.word_chances if chance < GUESSED_WORD)


def is_near_no(text: str) -> bool:
    """Whether it is all words that may be a misheard "no"."""
    words = set(words_of(text))
    return bool(words) and words <= NEAR_NO


def _certainty_of(heard: Transcript, clarity: float, awaiting: Awaiting | None) -> Certainty:
    if only_sounds(heard.text):
        return Certainty.NOISE
    expected = set(words_of(heard.text)) <= (ANSWERS | COMMANDS if awaiting else COMMANDS)
    expected |= awaiting == "confirmation" and is_near_no(heard.text)
    enough = SURE if expected or clarity >= CLEAR_VOICE else SURE_WITHOUT_CLEAR_VOICE
    if heard.confidence >= enough:
        return Certainty.SURE
    someone_spoke = clarity >= (CLEAR_VOICE if awaiting else CERTAIN_VOICE)
    return (
        Certainty.DOUBTFUL
        if someone_spoke and heard.confidence >= WORTH_ASKING
        else Certainty.NOISE
    )


def _as_answer(heard: Transcript, certainty: Certainty) -> tuple[Transcript, Certainty]:
    """Lets words stand as an answer only if the sound rules out that they began with "no"."""
    words, first = words_of(heard.text), heard.first_word
    if not words or words[0] in NO:
        return heard, certainty
    may_be_no = is_near_no(heard.text)
    if first:
        may_be_no |= (first.yes if words[0] in YES else first.as_written) < CLEAR_ODDS * first.no
        if set(words) <= YES and first.yes >= WORTH_ASKING and not may_be_no:
            return heard, Certainty.SURE
    if not may_be_no or certainty is Certainty.NOISE:
        return heard, certainty
    if first and " " not in heard.text and first.no >= CLEAR_ODDS * first.yes:
        return replace(heard, text="No."), Certainty.SURE
    return heard, Certainty.DOUBTFUL
