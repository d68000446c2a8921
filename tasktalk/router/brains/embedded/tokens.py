"""Split a message into the words that the model tags, the same way in training and in use."""

import re
import unicodedata
from typing import NamedTuple

# Vowel marks and joiners sit inside words, but `\w` leaves them out.
_LETTER = r"[\w\u0300-\u036f\u0610-\u061a\u064b-\u065f\u0670\u06d6-\u06ed\u200c\u200d]"
# A comma or colon joins digits only ("1,000", "2:30"), so "tea,sugar" is still two items.
_JOINT = r"(?:['’.\-/&@+=?#]+|://|(?<=\d)[,:](?=\d))"
# A line break straight after a word parts items as a comma does, so it counts as a mark.
_LINE_BREAK = r"(?<=\w)[^\S\n]*\n"
_WORD = re.compile(rf"{_LETTER}+(?:{_JOINT}{_LETTER}+)*|\S|{_LINE_BREAK}")

_PAIRS = dict(zip('([{“«"', ')]}”»"', strict=True))
_OUTER = {*".,;:!?…-–—•*'‘’`،؛؟۔", *_PAIRS, *_PAIRS.values()}

# Arabic keyboards type these in place of the Urdu letters.
_VARIANTS = str.maketrans("يىكهة’‘“”،؟۔؛۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "ییکہہ''\"\",?.;" + "0123456789" * 2)


class Word(NamedTuple):
    """A word or a single mark, and where it stands in the message."""

    text: str
    start: int
    end: int


def split_words(text: str) -> list[Word]:
    """Split on whitespace, with outer punctuation as words of its own."""
    return [Word(match[0], *match.span()) for match in _WORD.finditer(text)]


def fold(word: str) -> str:
    """Spell a word as the model sees it: lower case, no vowel marks, one form of each letter."""
    if word.isspace():
        return ","
    plain = unicodedata.normalize("NFKC", word).lower().translate(_VARIANTS)
    return "".join(char for char in plain if unicodedata.category(char) not in ("Mn", "Cf", "Cs"))


def trim(text: str, start: int, end: int) -> str:
    """`text[start:end]` without outer punctuation, but with both halves of any pair inside it."""
    while start < end and (text[start] in _OUTER or text[start].isspace()):
        start += 1
    while start < end and (text[end - 1] in _OUTER or text[end - 1].isspace()):
        end -= 1
    for opener, closer in _PAIRS.items():
        inner = text[start:end]
        opened, closed = inner.count(opener), inner.count(closer)
        odd_quote = opener == closer and opened % 2 == 1
        if (opened > closed or odd_quote) and text[end : end + 1] == closer:
            end += 1
        elif (closed > opened or odd_quote) and text[:start].endswith(opener):
            start -= 1
    return text[start:end]
