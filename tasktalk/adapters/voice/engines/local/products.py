"""Favours the names of products where an English request is about to name one.

Said alone between pauses, "rice" sounds much like "right", and "eggs" like "X".
"""

import re
from collections import defaultdict

import numpy as np
from tokenizers import Tokenizer

from tasktalk.adapters.voice.engines.local.weights import Array
from tasktalk.adapters.voice.input.transcripts import SHOPPING_OPENING, names_things
from tasktalk.services.shopping import products

# Added to a token's logit.
WHOLE_WORD, FIRST_PIECE, NEXT_PIECE = 3.0, 1.5, 3.0
_LONGEST_NAME_TOKENS = 5
_BEFORE_AN_ITEM = re.compile(rf"(?i)(?:\b(?:{SHOPPING_OPENING}|and|some|list)|[,.:])$")


class ProductBias:
    def __init__(self, tokenizer: Tokenizer, size: int) -> None:
        self._tokenizer = tokenizer
        self._starts = np.zeros(size, np.float32)
        self._following: defaultdict[tuple[int, ...], set[int]] = defaultdict(set)
        spellings = [f" {form}" for name in products.names("en") for form in _forms(name)]
        for spelt in tokenizer.encode_batch(spellings, add_special_tokens=False):
            first, *rest = ids = spelt.ids
            self._starts[first] = max(self._starts[first], FIRST_PIECE if rest else WHOLE_WORD)
            for place in range(1, len(ids)):
                self._following[tuple(ids[:place])].add(ids[place])

    def __call__(self, logits: Array, tokens: list[int]) -> None:
        if not names_things(text := self._tokenizer.decode(tokens)):
            return
        if _BEFORE_AN_ITEM.search(text):
            logits += self._starts
            return
        begun = (tuple(tokens[-size:]) for size in range(1, _LONGEST_NAME_TOKENS))
        following = {token for start in begun for token in self._following.get(start, ())}
        pieces = {one: self._tokenizer.decode([one]) for one in following}
        inside_words = [
            one for one, piece in pieces.items() if piece[:1].isalpha() and piece != "s"
        ]
        logits[inside_words] += NEXT_PIECE


def _forms(name: str) -> list[str]:
    """The lexicon holds singulars. Whisper gives a capital to a word that follows a long pause."""
    plural = re.sub(r"(?<=[^aeiou])y$", "ie", name) + (
        "es" if name.endswith(("o", "ch", "sh")) else "s"
    )
    return [name, plural, name.capitalize(), plural.capitalize()]
