"""Swap a span's words for others of the same shape, so that the model learns frames, not words."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from random import Random

from tasktalk.router.brains.embedded.labels import Language
from tasktalk.services.text.stems import vocabulary
from training.grammar import Grammar
from training.markup import Clause, Part, Sentence

_POINTER = re.compile(
    r"\b(it|that|this|those|these|them|ones?|both|all|every\w*|first|second|third|last|other|rest"
    r"|(is|us|in|un)(e|ey|ay|ko|hen|hein)?|yeh?|woh?|sab\w*|saa?r[aeiy]+|dono\w*|tamam|pehl\w+"
    r"|d(oo|u)sr\w+|teesr\w+|aa?kh\w*ri|اسے|اس|ان|انہیں|یہ|وہ|سب|سار[ےای]|تمام|دونوں|پہل[ےای]"
    r"|دوسر[ےای]|تیسر[ےای]|آخری)\b|^\d+$"
)
_PRONOUNS = (
    vocabulary("people.oneself") | vocabulary("people.everyone") | vocabulary("people.another")
)
_LIST_WORD = re.compile(r"\b(lists?|fehrist|لسٹ|فہرست)\b")
_INFINITIVES = {
    "verb_ne": re.compile(r"\w\w(ne|nay|ney|نے)$"),
    "verb_na": re.compile(r"\w\w(n[ai]|ن[ای])$"),
}
_PAST_SUBJECTS = {"i", "we", "i've", "we've", "have", "just", "already", "finally"}
_DETERMINERS = {"a", "an", "the", "my", "our", "some", "that", "this", "his", "her"}
_PREPOSITIONS = {"to", "for", "of", "from", "about", "it", "meant", "make"}
_UNSWAPPED = ("ask_agent", "plan", "offer", "history", "timer", "time_left")
_MAY_BE_NUMBERED = {"verb", "noun", "the_noun", "item"}  # as in "room 214"
_POSTPOSITION = re.compile(r"k[aeio]?|p[ae]r?|se|tak|wal[aeiy]+|ک[ےایو]|پر|سے|تک|وال[ےای]")


def points(text: str) -> bool:
    """Whether a span only points at tasks, as "it" and "the last two" do."""
    return len(text.split()) <= 3 and bool(_POINTER.search(text.lower()))


def is_a_name(text: str) -> bool:
    """Whether a span is a person's name alone, and not "me", "she" or "Rab's"."""
    return text.replace(" ", "").isalpha() and text.lower() not in _PRONOUNS


def frame_words(clause: Clause) -> list[str]:
    """The words outside a clause's spans."""
    return re.findall(r"\w+", " ".join(part.text for part in clause.parts if not part.kind).lower())


def _neighbours(clause: Clause, index: int) -> tuple[str, str]:
    before = "".join(part.text for part in clause.parts[:index]).lower().split()
    after = "".join(part.text for part in clause.parts[index + 1 :]).lower().split()
    return before[-1] if before else "", after[0].strip(".,?!۔،؟") if after else ""


def _takes_chores(clause: Clause) -> bool:
    """Whether a clause seems to be about a to-do list, which holds more than things to buy."""
    text = clause.text.lower()
    return clause.action in ("add", "delete") and "to" in text.split() and "do" in text


class Slots:
    """Span values by language and shape, from labelled sentences and from the word lists."""

    def __init__(self, sentences: Iterable[Sentence], grammar: Grammar, random: Random) -> None:
        self._grammar, self._random = grammar, random
        clauses = [(each.language, clause) for each in sentences for clause in each.clauses]
        self._verbs = {
            part.text.lower().split()[0]
            for language, clause in clauses
            for index, part in enumerate(clause.parts)
            if language == "en" and part.kind == "t" and _neighbours(clause, index)[0] == "to"
        } - _DETERMINERS
        self._values: dict[tuple[Language, str], list[str]] = defaultdict(list)
        for language, clause in clauses:
            for index, part in enumerate(clause.parts):
                if shape := self.shape(language, clause, index):
                    self.learn(language, shape, part.text)

    def learn(self, language: Language, shape: str, text: str) -> None:
        self._values[language, shape].append(text)

    def shape(self, language: Language, clause: Clause, index: int) -> str | None:
        """What could stand in a span's place; None if it is best left alone."""
        part = clause.parts[index]
        if not part.kind or any(each.continues and each.kind == part.kind for each in clause.parts):
            return None
        before, after = _neighbours(clause, index)
        match part.kind:
            case "t" | "g" | "k" | "r":
                return self._task_shape(language, clause, part, before)
            case "l" | "d":
                return "list" if _LIST_WORD.match(after) else None
            case "w":
                if before in _PREPOSITIONS or _POSTPOSITION.fullmatch(after):
                    return "bare_date"
                return "date" if clause.action == "add" and before not in _DETERMINERS else None
            case "a" | "n":
                return {"a": "lead", "n": "note"}[part.kind]
            case "u" | "q" if is_a_name(part.text):
                own = f"{clause.action}_name"
                return own if self._grammar.has(language, own) else "share_name"
        return None

    def _task_shape(
        self, language: Language, clause: Clause, part: Part, before: str
    ) -> str | None:
        text = part.text.lower()
        first = text.split()[0]
        if points(text) or clause.action in _UNSWAPPED:
            return None
        if clause.action in ("list_create", "list_rename", "list_copy"):
            return "list"
        if clause.action == "add" and clause.kinds == "t" and len(frame_words(clause)) < 2:
            return None  # The title's own verb is what makes "buy stamps" a request.
        if language != "en":
            for shape, ending in _INFINITIVES.items():
                if ending.search(text) and " " in text:
                    return shape
        elif clause.action == "complete" and (before in _PAST_SUBJECTS or not before):
            return "past" if before else None
        elif first.endswith("ing") and " " in text:
            return "gerund"
        elif first in self._verbs and " " in text and before not in _DETERMINERS:
            return "verb"
        elif before == "to":
            return "verb" if part.kind != "r" else "noun"
        elif first in _DETERMINERS:
            return "the_noun"
        listed = "l" in clause.kinds or _LIST_WORD.search(clause.text.lower())
        if listed or clause.action in ("shop", "also"):
            return "item"
        return "noun" if language == "en" or clause.action != "complete" else None

    def value(self, language: Language, shape: str) -> str | None:
        seen = self._values.get((language, shape))
        if self._grammar.has(language, shape) and (not seen or self._random.random() < 0.55):
            return self._grammar.expand(language, shape)
        return self._random.choice(seen) if seen else None

    def swap(self, language: Language, clause: Clause) -> Clause:
        parts = list(clause.parts)
        framed = len(frame_words(clause)) >= 2
        for index, part in enumerate(parts):
            shape = self.shape(language, clause, index)
            if not shape or self._random.random() > (0.35 if shape == "list" else 0.75):
                continue
            source = language
            if framed and shape in ("item", "noun") and self._random.random() < 0.12:
                source = "roman_ur" if language == "en" else "en"
            if language == source == "en" and shape == "item" and _takes_chores(clause):
                shape = self._random.choice(["item", "noun", "verb", "gerund", "the_noun"])
            text = self.value(source, shape) or part.text
            if shape in _MAY_BE_NUMBERED and self._random.random() < 0.03:
                text += f" {self._random.randrange(1, 10 ** self._random.randint(1, 5))}"
            parts[index] = replace(part, text=text)
        return replace(clause, parts=tuple(parts))
