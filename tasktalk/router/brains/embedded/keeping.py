"""Keeps whole what is to be added, where the tagger has split it or left words out."""

import re
from dataclasses import replace
from functools import cache
from itertools import takewhile

from tasktalk.router.brains.embedded.tagger import PACKAGED_MODEL, Clause, Span
from tasktalk.services.shopping import amounts, products
from tasktalk.services.text.stems import words_of

FRAME_WORDS = PACKAGED_MODEL / "frame_words.txt"
"""Those that the training sentences use around a new task, as command, courtesy or filler."""
MAX_CHARS = 400
MAX_JOINED_WORDS = 2
_ADDING = ("add", "shop", "also", "offer")
_LABEL = re.compile(r"(?<!\S)@[^\W\d][\w-]*")


@cache
def _frame_words() -> frozenset[str]:
    return frozenset(FRAME_WORDS.read_text(encoding="utf-8").split())


def keep_words(clause: Clause) -> Clause:
    if clause.action not in _ADDING or len(clause.text) > MAX_CHARS:
        return clause
    spans = [span for span in clause.spans if not _is_a_label(span, clause)]
    clause = replace(clause, spans=tuple(spans))
    gaps = _gaps(clause)
    if gaps is None:
        return clause
    spans, labels = list(clause.spans), _LABEL.findall(" ".join(gaps))
    gaps = [_LABEL.sub("", gap) for gap in gaps]
    for place, span in enumerate(spans):
        if span.kind == "title":
            # A message's first word is most likely its command, in a spelling of its own.
            has_command = place == 0 and clause.action != "offer"
            before, gaps[place] = _ending(gaps[place], has_command=has_command)
            after, gaps[place + 1] = _beginning(gaps[place + 1])
            spans[place] = replace(span, text=" ".join([before + span.text + after, *labels]))
    left_out = [word for gap in gaps for word in gap.split() if _matters(word)]
    is_lossy = len(left_out) > 1 and len(clause.texts("title")) == 1
    return replace(clause, spans=tuple(_joined(spans, gaps)), leaves_words_out=is_lossy)


def _is_a_label(span: Span, clause: Clause) -> bool:
    return span.kind == "list" and " " not in span.text and f" @{span.text}" in clause.text


def _gaps(clause: Clause) -> list[str] | None:
    """The text before, between and after the spans. None if a span is not in one piece."""
    gaps, rest = [], clause.text
    for span in clause.spans:
        if not (found := re.search(rf"(?<!\w){re.escape(span.text)}(?!\w)", rest)):
            return None
        gaps.append(rest[: found.start()])
        rest = rest[found.end() :]
    return [*gaps, rest]


def _matters(word: str) -> bool:
    """Urdu has too many spellings of its command words for an unknown one to mean much."""
    is_a_letter = len(word) == 1 and word.isupper() and word != "I"
    return word.isascii() and (is_a_letter or not set(words_of(word)) <= _frame_words())


def _touching(words: list[str]) -> list[str]:
    found = list(takewhile(lambda word: word.isalnum() and _matters(word), words))
    return found if len(found) <= MAX_JOINED_WORDS else []


def _ending(gap: str, *, has_command: bool) -> tuple[str, str]:
    """The words at a gap's end that belong to the next title, and what is left of the gap."""
    words = gap.split() if gap.endswith(" ") else []
    is_more = (amount := amounts.alone(" ".join(words[-2:]))) and amount.is_more
    own = words[-2:] if is_more else _touching(words[has_command:][::-1])[::-1]
    taken = "".join(f"{word} " for word in own)
    return taken, gap.removesuffix(taken)


def _beginning(gap: str) -> tuple[str, str]:
    """The words at a gap's start that belong to the title before it, and what is left."""
    taken = "".join(f" {word}" for word in _touching(gap.split() if gap.startswith(" ") else []))
    return taken, gap.removeprefix(taken)


def _joined(spans: list[Span], gaps: list[str]) -> list[Span]:
    """Titles with only a space between them are one, unless the lexicon knows them apart."""
    runs: list[list[Span]] = []
    for span, gap in zip(spans, gaps, strict=False):
        if runs and gap == " " and span.kind == runs[-1][-1].kind == "title":
            runs[-1].append(span)
        else:
            runs.append([span])
    return [span for run in runs for span in _items_in(run)]


def _items_in(run: list[Span]) -> list[Span]:
    items = run[:1]
    for span in run[1:]:
        last, both = items[-1].text, f"{items[-1].text} {span.text}"
        # A noun that describes another is singular, and two words are seldom a whole list.
        is_apart = (
            len(run) > 2
            or last.endswith("s")
            or not span.text.isascii()
            or amounts.in_title(span.text)
        )
        is_urdu = products.is_urdu_product(last.lower()) and products.is_urdu_product(
            span.text.lower()
        )
        if products.is_named(both) or not (is_apart or is_urdu):
            items[-1] = replace(span, text=both)
        else:
            items.append(span)
    return items
