"""Read, write and check the sentence markup of LABELS.md.

`python -m training.markup FILE...` prints each bad line with its cause.
"""

import re
import sys
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tasktalk.router.account import Account
from tasktalk.router.brains.embedded.features import Background
from tasktalk.router.brains.embedded.labels import (
    ACTION_SPANS,
    LANGUAGES,
    QUESTIONS,
    SPAN_KINDS,
    Asked,
    Language,
    answer_kinds,
)
from tasktalk.router.brains.embedded.tokens import split_words

_SPAN = re.compile(r"\[([a-z])(\+?) ([^\[\]]+)\]")
_PREFIXES: dict[str, Container[str | None]] = {"@": QUESTIONS, "~": LANGUAGES, ">": ACTION_SPANS}
# These leave the request before them as the one that is being talked about.
_CARRYING_ON = {"yes", "no", "answer", "correct", "also", "more", "again", "thanks", "greet"}
_CARRYING_ON |= {"off_topic", "negated", "unsupported", "help", "stop", "bye"}
_ACCOUNT_LINE = re.compile(r"(people|agents|lists|tasks|repeats) ?:(?!.*\[)(.*)")


class MarkupError(ValueError):
    """A line breaks the rules of LABELS.md."""


@dataclass(frozen=True)
class Part:
    """A run of text: a span if it has a kind, else the words and spaces between spans."""

    text: str
    kind: str = ""
    continues: bool = False

    def __str__(self) -> str:
        return f"[{self.kind}{'+' * self.continues} {self.text}]" if self.kind else self.text


@dataclass(frozen=True)
class Clause:
    action: str
    parts: tuple[Part, ...]

    @property
    def text(self) -> str:
        return "".join(part.text for part in self.parts)

    @property
    def kinds(self) -> str:
        return "".join(part.kind for part in self.parts)

    def __str__(self) -> str:
        return f"{self.action}: {''.join(map(str, self.parts))}"


@dataclass(frozen=True)
class Sentence:
    clauses: tuple[Clause, ...]
    asked: Asked | None = None
    language: Language = "en"
    source: str = ""
    last: str | None = None
    """The action of the message before: empty if there was none, and None if it is not known."""
    account: Account | None = None

    @property
    def text(self) -> str:
        return " ".join(clause.text for clause in self.clauses)

    @property
    def background(self) -> Background:
        return Background(self.asked, self.last or "", self.account or Account())

    @property
    def prefixes(self) -> str:
        return (f"@{self.asked} " if self.asked else "") + (f">{self.last} " if self.last else "")

    def __str__(self) -> str:
        return self.prefixes + " | ".join(map(str, self.clauses))


def parse(line: str, language: Language = "en", source: str = "") -> Sentence:
    """Parse one line, or raise `MarkupError` with the cause."""
    line = " ".join(line.split())
    prefixes: dict[str, Any] = {"@": None, "~": language, ">": None}
    while line[:1] in _PREFIXES:
        prefix, _, line = line.partition(" ")
        if prefix[1:] not in _PREFIXES[prefix[0]]:
            raise MarkupError(f"unknown prefix {prefix}")
        prefixes[prefix[0]] = prefix[1:]
    clauses = tuple(_parse_clause(clause, prefixes["@"]) for clause in line.split(" | "))
    return Sentence(clauses, prefixes["@"], prefixes["~"], source, prefixes[">"])


def parse_parts(words: str) -> tuple[Part, ...]:
    """Cut marked-up words into spans and the text between them."""
    parts, position = [], 0
    for match in _SPAN.finditer(words):
        parts += [Part(words[position : match.start()]), Part(match[3], match[1], bool(match[2]))]
        position = match.end()
    parts.append(Part(words[position:]))
    return tuple(part for part in parts if part.text)


def _parse_clause(markup: str, asked: Asked | None) -> Clause:
    action, _, words = markup.partition(": ")
    if not words:
        raise MarkupError("a clause must be `action: words`")
    if action not in ACTION_SPANS:
        raise MarkupError(f"unknown action {action!r}")
    allowed = answer_kinds(asked) if action == "answer" else ACTION_SPANS[action]
    if action == "answer" and not allowed:
        raise MarkupError("`answer` needs @choice, @date or @detail")
    clause = Clause(action, parse_parts(words))
    if re.search(r"[\[\]|]", clause.text):
        raise MarkupError("a stray or nested bracket or bar")
    _check_spans(clause, allowed)
    return clause


def _check_spans(clause: Clause, allowed: str) -> None:
    words = split_words(clause.text)
    starts, ends = {word.start for word in words}, {word.end for word in words}
    position, seen = 0, set()
    for part in clause.parts:
        start, position = position, position + len(part.text)
        if not part.kind:
            continue
        if part.kind not in SPAN_KINDS:
            raise MarkupError(f"unknown kind of span in {part}")
        if part.kind not in allowed:
            raise MarkupError(f"`{clause.action}` takes {' '.join(allowed) or 'no span'}: {part}")
        if start not in starts or position not in ends:
            raise MarkupError(f"{part} does not cover whole words")
        if part.continues and part.kind not in seen:
            raise MarkupError(f"{part} continues nothing")
        seen.add(part.kind)


def language_of(path: Path) -> Language:
    """The language in a name of the form `<language>-<topic>`."""
    for language in LANGUAGES:
        if path.name.startswith(f"{language}-"):
            return language
    raise MarkupError(f"{path.name} must start with one of {', '.join(LANGUAGES)} and a hyphen")


def numbered_lines(path: Path) -> Iterator[tuple[int, str]]:
    """The lines of a file that are neither blank nor comments."""
    for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), start=1):
        if line.strip() and not line.startswith("#"):
            yield number, line.strip()


def read(path: Path, source: str = "") -> tuple[list[Sentence], list[str]]:
    """A file's good sentences, and a complaint about each bad line."""
    language = language_of(path)
    sentences: list[Sentence] = []
    complaints, account, is_header, last_number = [], None, False, 0
    for number, line in numbered_lines(path):
        if line.startswith("== "):
            account, is_header = Account(), True
        elif account and is_header and (found := _ACCOUNT_LINE.fullmatch(line)):
            names = found[2].split(";" if found[1] in ("tasks", "repeats") else ",")
            account = replace(account, **{found[1]: tuple(filter(None, map(str.strip, names)))})
        else:
            try:
                sentence = parse(line, language, source)
            except MarkupError as error:
                complaints.append(f"{path}:{number}: {error}\n    {line}")
                continue
            if account and number == last_number + 1:
                sentence = _following(sentences[-1], sentence)
            elif account:
                sentence = replace(sentence, last=sentence.last or "", account=account)
            sentences.append(sentence)
            is_header, last_number = False, number
    return sentences, complaints


def _following(earlier: Sentence, sentence: Sentence) -> Sentence:
    """A turn of a dialogue, with what the turn before it has left behind."""
    account, last = earlier.account or Account(), earlier.last
    for clause in earlier.clauses:
        named = tuple(part.text for part in clause.parts if part.kind in ("t", "g"))
        if clause.action == "list_create":
            account = replace(account, lists=account.lists + named)
        elif clause.action in ("add", "shop", "also", "timer"):
            account = replace(account, tasks=account.tasks + named, focus=named)
        elif named:
            account = replace(account, focus=account.focus + named)
        last = last if clause.action in _CARRYING_ON else clause.action
    return replace(sentence, last=last, account=account)


def main(names: list[str]) -> int:
    good = bad = 0
    for name in names:
        try:
            sentences, complaints = read(Path(name))
        except (MarkupError, OSError) as error:
            sentences, complaints = [], [str(error)]
        for complaint in complaints:
            print(complaint)
        good, bad = good + len(sentences), bad + len(complaints)
    print(f"{good} good lines, {bad} bad")
    return 1 if bad else 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
