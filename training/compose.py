"""Build longer messages from single requests: several items, several clauses, second thoughts."""

from collections.abc import Sequence
from dataclasses import replace
from random import Random

from tasktalk.router.brains.embedded.labels import Language
from training.grammar import Grammar
from training.markup import Clause, Part, Sentence
from training.slots import Slots

_TAKE_SEVERAL = {"add", "shop", "also", "complete", "delete", "answer", "reopen"}
_TAKE_BACK = {"add", "shop", "complete", "delete", "update"}


class Composer:
    def __init__(self, grammar: Grammar, slots: Slots, random: Random) -> None:
        self._grammar, self._slots, self._random = grammar, slots, random

    def several_items(self, language: Language, clause: Clause) -> Clause:
        """Turn one item into a run of them, with or without commas."""
        found = self._pick(language, clause, "tg", {"item", "the_noun", "verb"})
        if not found or clause.action not in _TAKE_SEVERAL:
            return clause
        index, shape = found
        kind = clause.parts[index].kind
        if clause.kinds.count(kind) > 1:
            return clause
        comma = "، " if language == "ur" else ", "
        conjunction = f" {self._grammar.expand(language, 'and')} "
        between, last = self._random.choice(
            [(comma, conjunction)] * 4
            + [(" ", conjunction)] * 3
            + [(comma, comma[0] + conjunction), (comma, comma), (conjunction, conjunction)]
            + [(" ", " "), self._random.choice([(", - ", ", - "), ("; ", "; "), (comma, " & ")])]
        )
        if shape != "item" and between == " ":  # chores that run together are one title
            between, last = comma, conjunction
        counts = [2, 2, 2, 3, 3, 3, 4, 4, 5, 6, self._random.randint(7, 12)]
        if self._random.random() < 0.15:
            counts.append(self._random.randint(13, 30))
        count = self._random.choice(counts if shape == "item" else [2, 2, 3])
        run = [clause.parts[index]]
        for separator in [between] * (count - 2) + [last]:
            run += [Part(separator), Part(self._slots.value(language, shape) or run[0].text, kind)]
        return _splice(clause, index, run)

    def second_thought(self, language: Language, clause: Clause) -> Clause:
        """Put a wrong value and an apology before the right one."""
        shapes = {"item", "date", "bare_date", "the_noun", "verb"}
        found = self._pick(language, clause, "tgw", shapes)
        if not found or clause.action not in _TAKE_BACK or "x" in clause.kinds:
            return clause
        index, shape = found
        wrong = Part(self._slots.value(language, shape) or clause.parts[index].text, "x")
        apology = Part(f" {self._grammar.expand(language, 'sorry')} ")
        return _splice(clause, index, [wrong, apology, clause.parts[index]])

    def pad(self, sentence: Sentence) -> Sentence:
        """Add a wake word, a filler or a "please"."""
        clauses = list(sentence.clauses)
        if self._random.random() < 0.65:
            clauses[0] = self._open(sentence.language, clauses[0], "opener")
        else:
            closer = Part(f" {self._grammar.expand(sentence.language, 'closer')}")
            clauses[-1] = replace(clauses[-1], parts=(*_unstopped(clauses[-1]), closer))
        return replace(sentence, clauses=tuple(clauses))

    def join(self, sentences: Sequence[Sentence]) -> Sentence:
        """Say several requests in one breath."""
        first, *others = sentences
        clauses = list(first.clauses)
        for sentence in others:
            stop = self._random.choice(["", "", "", ",", ",", ".", "."])
            clauses[-1] = replace(clauses[-1], parts=(*_unstopped(clauses[-1]), Part(stop)))
            opening, *rest = sentence.clauses
            if self._random.random() < (0.55 if stop else 0.93):
                opening = self._open(first.language, opening, "connector")
            clauses += [opening, *rest]
        return replace(first, clauses=tuple(clauses))

    def _open(self, language: Language, clause: Clause, rule: str) -> Clause:
        words = Part(f"{self._grammar.expand(language, rule)} ")
        return replace(clause, parts=(words, *clause.parts))

    def _pick(
        self, language: Language, clause: Clause, kinds: str, shapes: set[str]
    ) -> tuple[int, str] | None:
        found = [
            (index, shape)
            for index, part in enumerate(clause.parts)
            if part.kind in kinds
            and (shape := self._slots.shape(language, clause, index)) in shapes
        ]
        return self._random.choice(found) if found else None


def _splice(clause: Clause, index: int, parts: list[Part]) -> Clause:
    return replace(clause, parts=(*clause.parts[:index], *parts, *clause.parts[index + 1 :]))


def _unstopped(clause: Clause) -> tuple[Part, ...]:
    *parts, last = clause.parts
    return (*parts, replace(last, text=last.text.rstrip(" .?!۔؟")))
