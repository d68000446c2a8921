"""What makes two names the same list, in all three languages."""

import re
import unicodedata
from functools import lru_cache

from tasktalk import languages
from tasktalk.services.text.fuzzy import is_respelt, is_typo
from tasktalk.services.text.sounds import is_transliteration
from tasktalk.services.text.stems import ARTICLES, one_form, stem, vocabulary, words_of

TO_DO = "To-do"
SHOPPING = "Shopping"

_OWNERS = vocabulary("lists.owners")
_UNSAID = ARTICLES | _OWNERS | vocabulary("lists.unsaid")


_LIST_WORD = re.compile(rf"(?i)(?<=\S) +{languages.any_of('lists.the_word_list')}$")
_SPACING = re.compile(r"(?<!\d) | (?!\d)")


@lru_cache(maxsize=4096)  # an import compares each of its lists with each of the user's
def key(name: str) -> str:
    """The name without case, spacing or a closing "list". Equal keys mean the same list."""
    plain = " ".join(one_form(unicodedata.normalize("NFKC", name).casefold()).split())
    return _SPACING.sub("", _LIST_WORD.sub("", plain))


@lru_cache(maxsize=4096)
def spoken_key(name: str) -> str:
    """As `key`, and also without punctuation, plural endings or words such as "my" and "our"."""
    words = words_of(name)
    kept = [word for word in words if word not in _UNSAID] or words
    kept += ["a"] if len(words) > 1 and words[-1] == "a" else []  # as in Plan A
    joined = " ".join(word.removesuffix("s") or word for word in kept)
    return _SPACING.sub("", joined) or name


def bare(name: str) -> str:
    """As it was said, but without a leading "my" or a closing "list"."""
    return re.sub(r"(?i)^(my|the|our) +(?=\S)", "", _LIST_WORD.sub("", name))


def _keys(entry: str) -> frozenset[str]:
    return frozenset(map(spoken_key, languages.phrases(entry)))


_TRANSLATIONS = {
    TO_DO: _keys("lists.translations_to_do"),
    SHOPPING: _keys("lists.translations_shopping"),
}
_MY_TO_DO = {key(f"my {name}") for name in ("to-do", "to do", "tasks", "reminders")}
_SYNONYMS = {
    SHOPPING: _keys("lists.synonyms_shopping"),
}
_LOOSE_SYNONYMS = {
    TO_DO: _keys("lists.loose_synonyms_to_do"),
    SHOPPING: _keys("lists.loose_synonyms_shopping"),
}


def alias(name: str) -> str | None:
    """As `translation`, but "Our shopping" and "Shopping 🎁" are names of their own."""
    if key(name) in _MY_TO_DO:
        return TO_DO
    is_plain = re.fullmatch(r"[\w -]+", name) and _OWNERS.isdisjoint(words_of(name))
    return translation(name) if is_plain else None


def translation(name: str) -> str | None:
    """`To-do` or `Shopping`, if the name is one of those in other words."""
    return _look_up(name, _TRANSLATIONS)


def family(name: str) -> str | None:
    """As `translation`, and also for names such as "grocery" that may be a list of their own."""
    return translation(name) or _look_up(name, _SYNONYMS)


def respelt(name: str) -> str:
    """Mends a slip in a usual name. Only for words in passing, as "Shipping" is a name too."""
    if family(name):
        return name
    return _look_near(name, _TRANSLATIONS) or _look_near(name, _SYNONYMS) or name


def loose_family(name: str) -> str | None:
    """For a name that no list has: good enough to read by, not to add by."""
    if found := _look_up(name, _LOOSE_SYNONYMS) or _look_near(name, _LOOSE_SYNONYMS):
        return found
    generic = vocabulary("lists.generic")
    rest = " ".join(word for word in words_of(name) if word not in generic)
    return family(respelt(rest)) if rest else TO_DO


def is_misspelt(name: str, known: str) -> bool:
    """Word by word, so that Project C is not taken for Project B."""
    said, meant = ([word for word in words_of(one) if word not in _UNSAID] for one in (name, known))
    pairs = zip(said, meant, strict=False)
    return 0 < len(said) == len(meant) and all(a == b or is_respelt(a, b) for a, b in pairs)


def is_part_of(name: str, fuller_name: str) -> bool:
    said = {stem(word) for word in words_of(name) if word not in _UNSAID}
    has = {stem(word) for word in words_of(fuller_name)}
    return bool(said) and all(
        word in has or any(is_transliteration(word, one) for one in has) for word in said
    )


def _look_up(name: str, table: dict[str, frozenset[str]]) -> str | None:
    said = spoken_key(name)
    return next((standard for standard, keys in table.items() if said in keys), None)


def _look_near(name: str, table: dict[str, frozenset[str]]) -> str | None:
    said = spoken_key(name)
    near = (one for one, keys in table.items() if any(is_typo(said, known) for known in keys))
    return next(near, None)
