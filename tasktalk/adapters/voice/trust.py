"""How far to believe a transcript. A recogniser finds words in anything, even a sneeze."""

from enum import Enum, auto

from tasktalk.adapters.voice.speech import Transcript
from tasktalk.adapters.voice.words import ANSWERS, COMMANDS, only_sounds, words_of

CLEAR_VOICE = 0.8
"""The detector's peak belief. Coughs and barks seldom reach it; speech nearly always does."""
SURE_OF_SENTENCE = 0.4
SURE_OF_WORD = 0.45
SURE_WITHOUT_CLEAR_VOICE = 0.6
WORTH_ASKING = 0.2
SENTENCE_WORDS = 3


class Trust(Enum):
    NOISE = auto()
    DOUBTFUL = auto()
    SURE = auto()


def trust_in(heard: Transcript, clarity: float, question_open: bool) -> Trust:
    if only_sounds(heard.text):
        return Trust.NOISE
    words = words_of(heard.text)
    is_sentence = len(words) >= SENTENCE_WORDS
    expected = set(words) <= (ANSWERS | COMMANDS if question_open else COMMANDS)
    if clarity < CLEAR_VOICE and not expected:
        return Trust.SURE if heard.confidence >= SURE_WITHOUT_CLEAR_VOICE else Trust.NOISE
    if heard.confidence >= (SURE_OF_SENTENCE if is_sentence else SURE_OF_WORD):
        return Trust.SURE
    worth_asking = clarity >= CLEAR_VOICE and heard.confidence >= WORTH_ASKING
    return Trust.DOUBTFUL if worth_asking and (is_sentence or question_open) else Trust.NOISE
