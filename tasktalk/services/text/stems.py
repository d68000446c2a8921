"""Reduces text in any of the three languages to the words that tell it apart."""

import hashlib
import re
import unicodedata

from tasktalk import languages

_URDU_FORMS = str.maketrans("يىكهةۃۀ۰۱۲۳۴۵۶۷۸۹٠١٢٣٤٥٦٧٨٩", "ییکہہہہ" + "0123456789" * 2)
_MARKS = re.compile("[\u0300-\u036f\u064b-\u065f\u0670\u0640\u200c-\u200f'’`]")
_WORD = re.compile(r"\d+(?:[.,:/]\d+)+|[^\W_]+[+#]*")


def fold(text: str) -> str:
    """Without case, accents or apostrophes, and with one form of each Urdu letter."""
    return _MARKS.sub("", unicodedata.normalize("NFKD", text.casefold())).translate(_URDU_FORMS)


def one_form(text: str) -> str:
    """With the Urdu form of each letter and digit that Arabic keyboards type differently."""
    return text.translate(_URDU_FORMS)


def words_of(text: str) -> list[str]:
    return _WORD.findall(fold(text))


def vocabulary(key: str) -> frozenset[str]:
    """The words of an entry in the languages' `words.toml`."""
    return frozenset(words_of(languages.spellings(key)))


ARTICLES = vocabulary("common.articles")
GLUE = ARTICLES | vocabulary("common.glue")
PLACEHOLDERS = vocabulary("common.placeholders")

_PAST_FORMS = dict(re.findall(r"(\w+):(\w+)", languages.spellings("common.past_forms")))
_SHORT = "[^aeiou]+[aeiou][^aeiouwxy]"
_ENDINGS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"(?<=..)ie[sd]$", "y"),
        (r"(?<=..[^s])s$", ""),
        (rf"^({_SHORT})(ing|ed)$", r"\1e"),  # taped is tape, and tapped is tap
        (r"(?<=...)(ing|(?<!e)ed)$", ""),
        (r"(?<=...)n[ai]$", "ne"),  # bharna, bharni, bharne
        (rf"^(?!{_SHORT}e$)(.{{3,}})e$", r"\1"),
        (r"(?<=..)([a-z])\1$", r"\1"),
        (r"(?<=..)(وں|یں|[اےیہ])$", ""),
    )
)


def stem(word: str) -> str:
    word = _PAST_FORMS.get(word, word)
    for ending, replacement in _ENDINGS:
        word = ending.sub(replacement, word)
    return word


def telling_words(text: str) -> list[str]:
    words = words_of(text)
    return [word for word in words if word not in GLUE and word not in PLACEHOLDERS] or words


def stems_of(text: str) -> list[str]:
    return [stem(word) for word in telling_words(text)]


def title_hash(title: str) -> str:
    """Equal for titles that differ only in case, punctuation or articles."""
    words = words_of(title)
    key = " ".join([word for word in words[:-1] if word not in ARTICLES] + words[-1:]) or title
    return hashlib.blake2b(key.encode(), digest_size=12).hexdigest()
