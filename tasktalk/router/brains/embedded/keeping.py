"""Keeps whole what is to be added, where the tagger has split it or left words out."""

import re
from dataclasses import replace
from functools import cache

from tasktalk.router.brains.embedded.clauses import Clause, Span
from tasktalk.router.brains.embedded.tagger import PACKAGED_MODEL
from tasktalk.services.shopping import amounts, products
from tasktalk.services.text import fuzzy, list_names
from tasktalk.services.text.stems import vocabulary, words_of

FRAME_WORDS = PACKAGED_MODEL / "frame_words.txt"
"""Those that the training sentences use around a new task, as command, courtesy or filler."""
MAX_CHARS = 400
MAX_GAP_WORDS = 2
SURE_OF_A_SPLIT = 0.9
_ADDING = ("add", "shop", "also", "offer")
_AND = vocabulary("common.and")
_PARTING = _AND | vocabulary("tidying.parting")


@cache
def _frame_words() -> frozenset[str]:
    return frozenset(FRAME_WORDS.read_text(encoding="utf-8").split())


def keep_words(clause: Clause) -> Clause:
    if clause.action not in _ADDING or len(clause.text) > MAX_CHARS:
        return clause
    spans: list[Span] = []
    rest = clause.text
    for span in clause.spans:
        found = re.search(rf"(?<!\w){re.escape(span.text)}(?!\w)", rest)
        gap, rest = (rest[: found.start()], rest[found.end() :]) if found else (",", rest)
        more = amounts.alone(" ".join(gap.split()[-2:])) if span.kind == "title" else None
        if more and more.is_more:
            span = replace(span, text=f"{more.words} {span.text}")
        elif spans and _is_one_title(clause, spans[-1], gap, span):
            earlier = spans.pop()
            span = replace(span, text=earlier.text + gap + span.text)
        spans.append(span)
    stored = set(words_of(" ".join(span.text for span in spans)))
    left_out = set(words_of(clause.text)) - stored - _frame_words()
    is_lossy = any(map(str.isascii, left_out)) and [one.kind for one in spans].count("title") == 1
    return replace(clause, spans=tuple(spans), leaves_words_out=is_lossy)


def _is_one_title(clause: Clause, first: Span, gap: str, second: Span) -> bool:
    """Two titles need evidence: a comma, an "and" between whole things, or that they are goods."""
    if first.kind in ("another", "title") and second.kind == "title" and amounts.alone(first.text):
        return gap in (" ", " of ")
    if (first.kind, second.kind) != ("title", "title") or re.search(r"[^\w ':]", gap):
        return False
    between = words_of(gap)
    if products.is_named(first.text + gap + second.text):
        return not between or len(clause.texts("title")) > 2
    if between and set(between) <= _AND:
        is_a_range = first.text[-1].isdigit() and second.text[0].isdigit()
        is_a_verb_alone = " " not in first.text and " " in second.text
        is_a_verb_alone = is_a_verb_alone and _is_a_verb(clause, first.text)
        return not _is_shopping(clause) and (is_a_range or is_a_verb_alone)
    if len(between) > MAX_GAP_WORDS or not _PARTING.isdisjoint(between):
        return False
    if not _is_shopping(clause):
        return len(clause.texts("title")) == 2 or second.confidence < SURE_OF_A_SPLIT
    is_a_pair = not between and len(clause.texts("title")) == 2
    return is_a_pair and _describes(first.text, second.text)


def _is_shopping(clause: Clause) -> bool:
    titles = clause.texts("title")
    goods = [title for title in titles if products.is_named(amounts.thing_in(title))]
    is_named = any(list_names.family(name) == list_names.SHOPPING for name in clause.texts("list"))
    are_goods = 2 * len(goods) >= len(titles) + bool(clause.texts("when"))
    return clause.action == "shop" or is_named or are_goods


def _is_a_verb(clause: Clause, word: str) -> bool:
    return f" to {word} " in clause.text or fuzzy.is_a_deed(word.lower())


def _describes(first: str, second: str) -> bool:
    """A noun that describes another is singular, and two words are seldom a whole list."""
    is_urdu = all(products.is_urdu_product(text.lower()) for text in (first, second))
    amount = amounts.in_title(second)
    is_apart = first.endswith("s") or not second.isascii() or (amount and not amount.span[0])
    return not (is_apart or is_urdu)
