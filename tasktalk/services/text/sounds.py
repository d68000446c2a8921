"""Keys that are equal for two spellings of an Urdu word, in Latin letters or in either script."""

import re
from functools import lru_cache

_ROMAN_HABITS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"ee", "i"),
        (r"oo", "u"),
        (r"w", "v"),
        (r"q", "k"),
        (r"([a-z])\1+", r"\1"),
        (r"iy(?=a)", "y"),
        (r"(?<=..)[ae]y$", "e"),
        (r"(?<=..a)h$", ""),
    )
)
_URDU_LETTERS = {
    letter: sound
    for sound, letters in {
        "b": "ب",
        "p": "پف",
        "t": "تٹط",
        "s": "ثسصش",
        "j": "ج",
        "c": "چ",
        "k": "خقک",
        "d": "دڈ",
        "z": "ذزضظژ",
        "r": "رڑ",
        "g": "غگ",
        "l": "ل",
        "m": "م",
        "n": "نں",
        "h": "حہھ",
    }.items()
    for letter in letters
}
_LATIN_LETTERS = tuple(
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (r"tion", "sn"),
        (r"c(?=[eiy])", "s"),
        (r"c(?!h)|q", "k"),
        (r"x", "ks"),
        (r"f", "p"),
    )
)
_WRITTEN_AS = {
    letter: latin
    for letters, latin in {
        "ا": "a|o|u",
        "ب": "bb?",
        "پ": "pp?",
        "ف": "ff?|ph",
        "تٹط": "tt?",
        "ثسص": "ss?|c|(?<=x)",
        "ش": "sh|ch|t(?=io)|s(?=u[gr]|s?io)s?",
        "ج": "jj?|d?g",
        "چ": "t?c?ch?",
        "حہھعء": "h?",
        "خ": "kh",
        "دڈ": "dd?",
        "ذزضظژ": "zz?|s",
        "ر": "rr?",
        "ڑ": "rh?|d",
        "غ": "gh?",
        "قک": "c?k|kk|cc?|q|x|ch",
        "گ": "gg?",
        "ل": "ll?",
        "م": "mm?",
        "ن": "nn?",
        "ں": "n?",
        "و": "[ouwv]",
        "یے": "[iey]|a(?![a-z]*[ai]s?$|(?<=...)ns?$)|(?<=[ie])(?![aou])",
    }.items()
    for letter in letters
}
_MAX_LETTERS = 14
# Urdu script leaves most vowels out, and writes w, y and a closing h where Latin letters don't.
_UNRELIABLE = re.compile(r"[aeiouwvy]|(?<=.)h")


@lru_cache(maxsize=16384)
def spelling(word: str) -> str:
    """Equal for Roman spellings of one word, such as "pyaz" and "piyaaz". Takes a folded word."""
    for pattern, replacement in _ROMAN_HABITS:
        word = pattern.sub(replacement, word)
    return word


@lru_cache(maxsize=16384)
def consonants(word: str) -> str:
    """Equal for a word and its form in the other script, and for some other words too."""
    if word.isascii():
        for pattern, replacement in _LATIN_LETTERS:
            word = pattern.sub(replacement, word)
    else:
        word = "".join(_URDU_LETTERS.get(letter, "a") for letter in word)
    return re.sub(r"(\D)\1+", r"\1", _UNRELIABLE.sub("", word))


def is_transliteration(word: str, other: str) -> bool:
    """Whether one is in Urdu script, and the other could be the same word in Latin letters."""
    latin, urdu = (word, other) if word.isascii() else (other, word)
    if not (latin.isascii() and latin.isalpha()) or urdu.isascii() or len(latin) > _MAX_LETTERS:
        return False
    # A stem may have lost an "s" that the other word has as part of itself, as "fees" has.
    return any(_in_latin_letters(urdu).fullmatch(one) for one in (latin, f"{latin}s"))


@lru_cache(maxsize=4096)
def _in_latin_letters(word: str) -> re.Pattern[str]:
    """Short vowels are not written, so any may stand between its letters, and at a stem's end."""
    first = "(?:(?=[aeiou])|(?=s[^aeiou]))" if word[0] in "اع" else f"(?:{_letter(word[0])})"
    rest = "".join(f"[aeiou]{{0,2}}(?:{_letter(one)})" for one in word[1:_MAX_LETTERS])
    return re.compile(f"{first}{rest}[aeiouyh]{{0,3}}")


def _letter(letter: str) -> str:
    return _WRITTEN_AS.get(letter, "(?!)")
