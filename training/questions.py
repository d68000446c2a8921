"""Show a sentence under other open questions, wherever its meaning there is certain."""

import re
from dataclasses import replace
from random import Random

from tasktalk.router.brains.embedded.labels import QUESTIONS, Asked
from training.markup import Clause, Part, Sentence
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
        portable = not sentence.asked or _PLAIN_REPLY.match(first.text.lower())
        if portable and random.random() < 0.55 and not (sentence.asked and first.kinds):
            return replace(sentence, asked=random.choice([*QUESTIONS, "confirmation"]))
        if portable and first.action == "correct" and sentence.asked == "confirmation":
            return replace(sentence, asked=random.choice([None, "confirmation"]))
        return sentence
    named = [part for part in first.parts if part.kind == "g"]
    if named and random.random() < 0.04:  # a word or two of a title picks one of several
        words = named[0].text.split()
        picked = Part(" ".join(words[-random.choice([1, 1, 2, len(words)]) :]), "g")
        return replace(sentence, asked="choice", clauses=(Clause("answer", (picked,)),))
    titled = [part for part in first.parts if part.kind == "t" and not part.continues]
    if titled and random.random() < 0.015:  # any title alone answers "What shall I add?"
        return replace(sentence, asked="detail", clauses=(Clause("answer", (titled[0],)),))
    is_a_date = first.action == "answer" and set(first.kinds) == {"w"}
    if sentence.asked == "detail" and is_a_date and random.random() < 0.7:
        return replace(sentence, asked="date")
    if sentence.asked or random.random() > 0.2:
        return sentence
    asked = random.choice(QUESTIONS[1:])
    if asked == "detail" and _is_bare(sentence):
        return replace(sentence, asked=asked, clauses=(replace(first, action="answer"),))
    return replace(sentence, asked=asked) if _means_the_same(sentence, asked) else sentence


def _is_bare(sentence: Sentence) -> bool:
    first, *others = sentence.clauses
    titled = first.action in ("add", "offer") and set(first.kinds) <= {"t", "w"}
    return titled and not others and not frame_words(first)


def _means_the_same(sentence: Sentence, asked: Asked | None) -> bool:
    first = sentence.clauses[0]
    text = first.text.lower()
    if asked == "confirmation":
        targets = [part.text for part in first.parts if part.kind == "g"]
        may_agree = first.action in ("delete", "complete", "skip") and all(map(points, targets))
        return not may_agree and first.action not in ("thanks", "undo", "stop", "negated")
    match first.action:
        case "offer" | "also" | "undo":
            return False
        case "add" if asked == "date":
            return "t" in first.kinds
        case "add":
            return bool(_REQUEST.search(" ".join(frame_words(first))))
        case "off_topic":
            return bool(_QUESTION.search(text))
        case "update" | "snooze" | "pause" | "skip":
            return "g" in first.kinds and len(frame_words(first)) > 1
    return not first.kinds or bool(frame_words(first))
