"""Decides a message's language, or that it does not show one."""

import re

from tasktalk.protocol import Language
from tasktalk.router.brains.embedded.clauses import Reading
from tasktalk.services.text.stems import vocabulary, words_of

SURE_LANGUAGE = 0.7

_URDU_SCRIPT = re.compile("[\u0600-\u06ff]")
_SHARED = vocabulary("language.shared")


def language_of(text: str, reading: Reading) -> Language | None:
    """The words around the titles decide, so that "add آٹا" is English."""
    frame = text
    for clause in reading.clauses:
        for span in clause.spans:
            if span.kind not in ("when", "due"):
                frame = frame.replace(span.text, " ")
    telling = [word for word in words_of(frame) if word not in _SHARED and not word[0].isdigit()]
    if any(map(_URDU_SCRIPT.search, telling or [text])):
        return "ur"
    is_bare_answer = not telling and (
        frame == text or not any(map(str.isalpha, text)) or reading.clauses[0].action == "answer"
    )
    if is_bare_answer or reading.language == "ur" or reading.language_confidence < SURE_LANGUAGE:
        return None
    return reading.language
