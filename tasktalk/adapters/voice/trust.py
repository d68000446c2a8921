"""How far to believe a transcript. A recogniser finds words in anything, even a sneeze."""

from enum import Enum, auto

from tasktalk.adapters.voice.speech import Transcript
from tasktalk.adapters.voice.words import ANSWERS, COMMANDS, only_sounds, words_of

# The detector's peak belief. Coughs and barks seldom reach these; speech nearly always does.
CLEAR_VOICE = 0.8
CERTAIN_VOICE = 0.93

# The recogniser's confidence.
SURE = 0.4
SURE_WITHOUT_CLEAR_VOICE = 0.6
WORTH_ASKING = 0.2


class Trust(Enum):
    NOISE = auto()
    DOUBTFUL = auto()
    SURE = auto()


def trust_in(heard: Transcript, clarity: float, question_open: bool) -> Trust:
    if only_sounds(heard.text):
        return Trust.NOISE
    expected = set(words_of(heard.text)) <= (ANSWERS | COMMANDS if question_open else COMMANDS)
    enough = SURE if expected or clarity >= CLEAR_VOICE else SURE_WITHOUT_CLEAR_VOICE
    if heard.confidence >= enough:
        return Trust.SURE
    someone_spoke = clarity >= (CLEAR_VOICE if question_open else CERTAIN_VOICE)
    return Trust.DOUBTFUL if someone_spoke and heard.confidence >= WORTH_ASKING else Trust.NOISE
