"""Show a sentence under other open questions, wherever its meaning there is certain."""

import re
from dataclasses import replace
from random import Random

from tasktalk.router.brains.embedded.labels import QUESTIONS, Awaiting
from training.markup import Sentence
from training.slots import frame_words, points

_PLAIN_REPLY = re.compile(
    r"(yes|yeah|yep|yup|sure|ok|okay|no|nope|nah|never ?mind|haa?n|ji|jee|theek|nah?i+n?"
    r"|ہاں|جی|ٹھیک|نہیں)\b"
)
_REQUEST = re.compile(r"remind|\badd\b|\bput\b|list|forget|yaa?d|daa?l|likh|یاد|شامل|ڈال|لکھ|لسٹ")
_QUESTION = re.compile(
    r"^(what|who|how|why|where|is|are|do|can|tell me|play)\b|ky?a+ h|kais|کی[اس]"
)


def vary_question(sentence: Sentence, random: Random) -> Sentence:
    first = sentence.clauses[0]
    if first.action in ("yes", "no", "correct"):
        # "Delete it" is a yes only when a confirmation is open.
        portable = not sentence.awaiting or _PLAIN_REPLY.match(first.text.lower())
        if portable and random.random() < 0.55 and not (sentence.awaiting and first.kinds):
            return replace(sentence, awaiting=random.choice([*QUESTIONS, "confirmation"]))
        if portable and first.action == "correct" and sentence.awaiting == "confirmation":
            return replace(sentence, awaiting=random.choice([None, "confirmation"]))
        return sentence
    if sentence.awaiting or random.random() > 0.25:
        return sentence
    awaiting = random.choice(QUESTIONS[1:])
    if awaiting == "detail" and _is_bare(sentence):
        return replace(sentence, awaiting=awaiting, clauses=(replace(first, action="answer"),))
    return replace(sentence, awaiting=awaiting) if _means_the_same(sentence, awaiting) else sentence


def _is_bare(sentence: Sentence) -> bool:
    first, *others = sentence.clauses
    titled = first.action in ("add", "offer") and set(first.kinds) <= {"t", "w"}
    return titled and not others and not frame_words(first)


def _means_the_same(sentence: Sentence, awaiting: Awaiting | None) -> bool:
    first = sentence.clauses[0]
    text = first.text.lower()
    if awaiting == "confirmation":
        targets = [part.text for part in first.parts if part.kind == "g"]
        return first.action not in ("delete", "complete") or not all(map(points, targets))
    match first.action:
        case "offer" | "also":
            return False
        case "add":
            return bool(_REQUEST.search(" ".join(frame_words(first))))
        case "off_topic":
            return bool(_QUESTION.search(text))
        case "update" | "snooze":
            return "g" in first.kinds and len(frame_words(first)) > 1
    return not first.kinds or bool(frame_words(first))
