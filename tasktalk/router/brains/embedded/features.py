"""What the model is told beside the words: flags for the conversation, and for each word.

It is told that a word is in a title, and never sees the title, so no title can give it orders.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import takewhile

import numpy as np
from numpy.typing import NDArray

from tasktalk.router.account import Account
from tasktalk.router.brains.embedded.labels import QUESTIONS, Asked
from tasktalk.services import dates
from tasktalk.services.shopping import products
from tasktalk.services.text import list_names
from tasktalk.services.text.mentions import Mentions, content_words

Flags = NDArray[np.float32]

# The actions of the message before, by what may follow them. Any other is a group too.
LAST_ACTIONS = (
    ("",),
    ("add", "shop", "offer", "timer"),
    ("read", "count", "progress", "my_day", "to_buy", "history", "time_left"),
    ("complete",),
    ("update", "move", "unset", "snooze", "skip", "pause", "reopen"),
    ("delete",),
    ("list_create",),
)
WORD_FLAGS = (
    "list",
    "person",
    "agent",
    "task",
    "repeat",
    "focus",
    "much of a title",
    "whole title",
    "product",
    "same product",
    "capital",
    "date",
    "same date",
)
FIRST_WORD_FLAG = len(QUESTIONS) + len(LAST_ACTIONS) + 1
FLAG_COUNT = FIRST_WORD_FLAG + len(WORD_FLAGS)

_MAX_ENTRY_WORDS = 4


@dataclass(frozen=True)
class Background:
    """What is known when a message arrives."""

    asked: Asked | None = None
    last_action: str = ""
    account: Account = field(default_factory=Account)


def column(flag: str) -> int:
    return FIRST_WORD_FLAG + WORD_FLAGS.index(flag)


def flags_for(words: Sequence[str], background: Background) -> Flags:
    """A row of ones and zeros for each word."""
    flags = np.zeros((len(words), FLAG_COUNT), dtype=np.float32)
    groups = (at for at, group in enumerate(LAST_ACTIONS) if background.last_action in group)
    flags[:, QUESTIONS.index(background.asked)] = 1
    flags[:, len(QUESTIONS) + next(groups, len(LAST_ACTIONS))] = 1
    flags[1:, column("capital")] = [word[0].isupper() and word != "I" for word in words[1:]]
    _flag_names(flags, Mentions(words), background.account)
    _flag_entries(flags, words, "product", _is_product)
    _flag_entries(flags, words, "date", _is_of_a_date)
    return flags


def _flag_names(flags: Flags, mentions: Mentions, account: Account) -> None:
    named = {
        "list": [name for name in account.lists if not list_names.translation(name)],
        "person": account.people,
        "agent": account.agents,
        "task": account.tasks,
        "repeat": account.repeats,
        "focus": account.focus,
    }
    places: defaultdict[str, set[int]] = defaultdict(set)
    for flag, names in named.items():
        for found in filter(None, map(mentions.of, names)):
            places[flag].update(*found)
            if flag in ("task", "repeat") and len(found) - found.count([]) > 1:
                places["much of a title"].update(*found)
            if flag in ("task", "repeat", "list") and all(found):
                places["whole title"].update(*found)
    for flag, marked in places.items():
        flags[list(marked), column(flag)] = 1


def _flag_entries(
    flags: Flags, words: Sequence[str], flag: str, is_entry: Callable[..., bool]
) -> None:
    """Marks the longest entries of a lexicon, from left to right."""
    start = 0
    while start < len(words):
        phrase = list(
            takewhile(lambda word: word[0].isalnum(), words[start : start + _MAX_ENTRY_WORDS])
        )
        size = next((size for size in range(len(phrase), 0, -1) if is_entry(*phrase[:size])), 0)
        flags[start : start + size, column(flag)] = 1
        flags[start + 1 : start + size, column(f"same {flag}")] = 1
        start += size or 1


@lru_cache(maxsize=16384)
def _is_of_a_date(*words: str) -> bool:
    return dates.is_a_spelling(" ".join(words))


@lru_cache(maxsize=16384)
def _is_product(*words: str) -> bool:
    has_telling_ends = content_words(words[0]) and content_words(words[-1])
    return bool(has_telling_ends) and products.is_named(" ".join(words))
