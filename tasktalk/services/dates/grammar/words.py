"""Splits a phrase into words and replaces each with its meaning."""

import re
import unicodedata
from functools import cache, lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from tasktalk.services.dates.values import UnreadableDate
from tasktalk.services.dates.vocabulary import english, entries, holidays, places, roman_urdu, urdu
from tasktalk.services.text import sounds

MAX_PHRASE_CHARS = 300
_LONGEST_SPELLING_WORDS = 6

_LOOKALIKES = str.maketrans("يىكهةۃۂھ’‘`–—٫", "ییکہہہہہ'''--.")
_NON_JOINING = "اآدڈذرڑزژوے"
_GAP_IN_A_TIME = re.compile(r"(?<=\d) ?([:.]) ?(?=\d\d(?!\d|th|st|nd|rd))")
_ISO_TIME_MARK = re.compile(r"(?<=\d\d-\d\d)t(?=\d\d:)")
_H_IN_A_TIME = re.compile(r"(?<=\d)h(?=[0-5]\d\b)")
_APOSTROPHE = re.compile(r"' ?s\b|'")
_GAP_IN_A_DATE = re.compile(r"(?<=\d) / (?=\d)")
_WORD = re.compile(
    r"""\d+(?:/\d+){1,2} | \d+-\d+-\d+ | \d+\.\d+\.\d+    # 3/4, 2027-03-05, 5.3.2027
      | \d+[:.]\d+(?::\d\d)?                              # 5:30, 1.5
      | \d+(?:st|nd|rd|th|ویں)\b
      | \d+ | [^\W\d_]+
      | [^\s,.;:!?()"“”/،۔؟]                              # a symbol, which may mean something
    """,
    re.VERBOSE,
)
_TIME = re.compile(r"\d\d?(?:[:.]\d\d|st|nd|rd|th)?")
_ORDINAL = re.compile(r"0?(\d+)[^\W\d]+")
_SYMBOLS = {"-": "-", "@": "at", "&": "and", "+": "later", "~": ""}

_OFTEN_MISTYPED = [
    *english.WEEKDAYS,
    *(f"{day}s" for day in english.WEEKDAYS),
    *(month for month in english.MONTHS if len(month) > 5),
    *"""tomorrow tonight yesterday morning afternoon evening midnight minute minutes weekend
    weekends weekday weekdays weekly monthly everyday quarter christmas thanksgiving overdue
    upcoming dopahar tareekh jumeraat""".split(),  # noqa: SIM905
]
_FROM_DONE = re.compile(rf"\b(?:{english.FROM_DONE}|{roman_urdu.FROM_DONE}|{urdu.FROM_DONE})")
_LINKS = frozenset("a the at on in for to by and after before ko mein hence earlier *from".split())  # noqa: SIM905
_NOT_TYPOS = frozenset(english.NOT_TYPOS.split())
_NOT_DATES_ALONE = frozenset(english.NOT_DATES_ALONE.split())


def meanings(phrase: str, country: str | None) -> str:
    """The phrase in the grammar's words. Longer spellings win: "after work" before "after"."""
    if len(phrase) > MAX_PHRASE_CHARS:
        raise UnreadableDate("that is too long to be a date")
    words = _split(phrase)
    words = _FROM_DONE.sub("after completion", " ".join(words), count=1).split()
    telling = [word for word in words if word not in ("due", "date", "time")]  # "No date".
    if len(telling) == 1 and telling[0] in _NOT_DATES_ALONE:
        raise UnreadableDate(f"{telling[0]!r} alone is not a date")
    lexicon = _lexicon(country)
    words = [piece for word in words for piece in _respell(word, country)]
    found: list[str] = []
    while words:
        sizes = range(min(len(words), _LONGEST_SPELLING_WORDS), 0, -1)
        size = next((n for n in sizes if tuple(words[:n]) in lexicon), 0)
        found.append(lexicon[tuple(words[:size])] if size else _literal(words[0]))
        del words[: size or 1]
    return " ".join(meaning for meaning in found if meaning)


@lru_cache(maxsize=16384)
def is_a_spelling(phrase: str) -> bool:
    """Whether the words are one entry of the vocabulary, and more than a link such as "at"."""
    words = tuple(piece for word in _split(phrase) for piece in _respell(word, None))
    return not set(_everywhere().get(words, "").split()) <= _LINKS


def is_of_the_calendar(word: str) -> bool:
    """Whether a word may name a number, unit, day or hour, unlike "after" and "church"."""
    try:
        return not set(meanings(word, None).split()) <= _LINKS
    except UnreadableDate:
        return word.casefold() in _NOT_DATES_ALONE


def _split(text: str) -> list[str]:
    text = unicodedata.normalize("NFKC", text).casefold().translate(_LOOKALIKES)
    if not text.isascii():
        text = "".join(map(_plain_character, text))
    text = _GAP_IN_A_TIME.sub(r"\1", _ISO_TIME_MARK.sub(" ", text))
    text = _GAP_IN_A_DATE.sub("/", _H_IN_A_TIME.sub(":", text))
    words: list[str] = _WORD.findall(_APOSTROPHE.sub("", text))
    return [word for i, word in enumerate(words) if not _is_hyphen(words, i)]


def _plain_character(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    # Vowel marks, and the invisible marks that steer right-to-left text.
    return "" if unicodedata.category(character) in ("Mn", "Cf") else character


def _is_hyphen(words: list[str], index: int) -> bool:
    """A dash that only joins ("twenty-five"), unlike that of "2-4" or "Mon-Fri"."""
    if words[index] != "-" or not 0 < index < len(words) - 1:
        return False
    left, right = words[index - 1], words[index + 1]
    is_time_range = bool(_TIME.fullmatch(right)) and (left[0].isdigit() or left in ("am", "pm"))
    is_day_range = all(
        any(day.startswith(word[:3]) for day in english.WEEKDAYS) for word in (left, right)
    )
    return not (is_time_range or is_day_range)


@cache
def _lexicon(country: str | None) -> dict[tuple[str, ...], str]:
    local_holidays = holidays.BY_COUNTRY.get(country or "", {})
    return _everywhere() | _by_words(local_holidays)


@cache
def _everywhere() -> dict[tuple[str, ...], str]:
    spoken = (*roman_urdu.TABLES, *urdu.TABLES, *english.TABLES)
    return _by_words(places.table(), *spoken, holidays.EVERYWHERE)


def _by_words(*tables: dict[str, str]) -> dict[tuple[str, ...], str]:
    return {tuple(_split(spelling)): meaning for spelling, meaning in entries(*tables)}


@cache
def _known_words(country: str | None) -> frozenset[str]:
    return frozenset(word for spelling in _lexicon(country) for word in spelling)


def _respell(word: str, country: str | None) -> list[str]:
    known = _known_words(country)
    if word in known or not word.isalpha():
        return [word]
    if word.isascii():
        return [_corrected(word) or _roman_words().get(_roman_key(word), word)]
    # An Arabic keyboard has no ے.
    if word.endswith("ی") and word[:-1] + "ے" in known:
        return [word[:-1] + "ے"]
    # The space is often left out after a letter that never joins the next one.
    for cut in range(2, len(word) - 2):
        if word[cut - 1] in _NON_JOINING and word[:cut] in known and word[cut:] in known:
            return [word[:cut], word[cut:]]
    return [word]


@cache
def _roman_words() -> dict[str, str]:
    """The longer Roman Urdu words, by what their spellings have in common."""
    words = (word for spelling, _ in entries(*roman_urdu.TABLES) for word in spelling.split())
    return {_roman_key(word): word for word in words if len(word) > 3}


def _roman_key(word: str) -> str:
    return re.sub("y$", "e", sounds.spelling(word))


def _corrected(word: str) -> str | None:
    """Only long words are corrected: short ones are a letter away from too many real words."""
    if len(word) < 6 or word in _NOT_TYPOS:
        return None
    candidates = [known for known in _OFTEN_MISTYPED if known[0] == word[0]]
    best = process.extractOne(word, candidates, scorer=OSA.distance, score_cutoff=2)
    if best is None:
        return None
    correction, slips, _ = best
    return correction if slips == 1 or min(len(word), len(correction)) >= 8 else None


def _literal(word: str) -> str:
    if word in _SYMBOLS:
        return _SYMBOLS[word]
    if not word[0].isdecimal():
        raise UnreadableDate(f"{word!r} is not part of a date")
    ordinal = _ORDINAL.fullmatch(word)
    return f"{ordinal[1]}th" if ordinal else word
