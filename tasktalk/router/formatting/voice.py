"""Replies for the ear: at most two sentences, and no markup."""

import re

from tasktalk.printable import printable
from tasktalk.router.formatting.base import MAX_QUOTE_CHARS, Formatter, shorten
from tasktalk.router.formatting.catalogue import Catalogue

_SENTENCE_ENDS = ".!?۔؟"
_MARKUP = r"\\`*_#\[\]<>|~{}"
_UNSPOKEN = re.compile(rf"[{_MARKUP}]|[{_SENTENCE_ENDS}]+(?=[\s{_MARKUP}]|$)")
_LIST_MARK = re.compile(r"(?m)^ *(?:[-+•]|\d+[.)]) ")
_BETWEEN_SENTENCES = re.compile(rf"(?<=[{_SENTENCE_ENDS}])\s+(?![a-z\s])")


class VoiceFormatter(Formatter):
    style = "voice"
    page_size = 5

    def join(self, statements: list[str], questions: list[str], words: Catalogue) -> str:
        """What was done is one sentence, and what is asked or offered is the other."""
        lines = [*statements, *questions]
        if len(lines) == 1:
            return lines[0]
        split = len(statements) if questions else -1
        halves = (lines[:split], lines[split:])
        return " ".join(_one_sentence(half, words) for half in halves if half)

    def plain(self, text: str) -> str:
        return printable(" ".join(_UNSPOKEN.sub(" ", text).split()))

    def quote(self, answer: str) -> str:
        """Its first two sentences."""
        lines = _LIST_MARK.sub("", re.sub(f"[{_MARKUP}]", "", answer)).splitlines()
        parts = (part.strip() for line in lines for part in _BETWEEN_SENTENCES.split(line))
        first = [part for part in parts if part][:2]
        ended = (one if one[-1] in f"{_SENTENCE_ENDS}:,;" else f"{one}." for one in first)
        return shorten(printable(" ".join(ended)), MAX_QUOTE_CHARS)


def _one_sentence(lines: list[str], words: Catalogue) -> str:
    clauses = [part for line in lines for part in re.split(rf"(?<=[{_SENTENCE_ENDS}]) ", line)]
    opening = [clause.rstrip(_SENTENCE_ENDS) for clause in clauses[:-1]]
    return words.template("words.semicolon").join([*opening, clauses[-1]])
