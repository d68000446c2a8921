"""Words that point at tasks and lists without naming them: "it", "the last two", "all of those"."""

import re
from dataclasses import dataclass
from typing import Literal

from tasktalk.services.words import GLUE, PLACEHOLDERS, vocabulary, words_of

_ONE = vocabulary("""
    it its that thats this one ones same is isko ise isey isay isse us usko use usay ye yeh wo woh
    yehi wohi اس اسے اسکو یہ وہ یہی وہی iska iski iske uska uski uske اسکا اسکی
""")
_MANY = vocabulary("""
    them those these they theyre both couple inko unko inhe inhein unhe unhein un dono donon
    teeno teenon انہیں ان انکو دونوں تینوں
""")
_BOTH = vocabulary("both dono donon دونوں")
_ALL = vocabulary("""
    all everything every each whole entire anything any sab sabhi sabko saare sare saray sari saari
    sara saara saarey sarey sary tamam har poori سب سبھی تمام سارے ساری سارا ہر پوری
""")
_OTHER = vocabulary("other others rest remaining else baqi baaki baki باقی")
_LAST = vocabulary(
    "last latest final bottom recent previous akhri aakhri aakhiri neeche آخری پچھلا نیچے pichla"
)
_IDLE = (
    vocabulary("number no most kuch just lot list s sabse کچھ نمبر اندراج شے") | GLUE | PLACEHOLDERS
)
_ORDINALS = {
    word: place
    for place, words in enumerate(
        (
            "first 1st top upar اوپر pehla pehli pehle pahla pahle پہلا پہلی پہلے",
            "second 2nd doosra dusra dosra doosri dusri doosre dusre دوسرا دوسری دوسرے",
            "third 3rd teesra tisra teesri teesre تیسرا تیسری تیسرے",
            "fourth 4th chautha chotha chauthi چوتھا چوتھی چوتھے",
            "fifth 5th panchwan paanchwan پانچواں پانچویں",
            "sixth 6th",
            "seventh 7th",
            "eighth 8th",
            "ninth 9th",
            "tenth 10th",
        ),
        start=1,
    )
    for word in words_of(words)
}
_NUMBERS = {
    word: number
    for number, words in enumerate(
        (
            "two do دو",
            "three teen teeno teenon تین تینوں",
            "four char چار",
            "five panch پانچ",
            "six",
            "seven",
        ),
        start=2,
    )
    for word in words_of(words)
}
_LIST_POINTERS = _ONE | vocabulary("my the our list there here meri mere فہرست لسٹ میری")
_KNOWN = _ONE | _MANY | _ALL | _OTHER | _LAST | _IDLE | _ORDINALS.keys() | _NUMBERS.keys()


@dataclass(frozen=True)
class Reference:
    kind: Literal["one", "many", "other", "places", "all", "words"]
    every: bool = False
    """It holds "all", so acting on it needs a yes."""
    places: tuple[int, ...] = ()
    """Indexes into what was shown; negative from the end."""
    words: str = ""
    counted: bool = False
    """It is "both", which leaves no doubt that more than one task is meant."""


def read_reference(phrase: str) -> Reference:
    words = words_of(phrase)
    said = set(words)
    every = bool(said & _ALL)
    if not words or not all(word in _KNOWN or re.fullmatch(r"\d\d?", word) for word in words):
        if words and words[0] in _ALL | _BOTH:
            return Reference("words", every=True, words=" ".join(words[1:]))
        return Reference("words", words=phrase)
    if said & _OTHER:
        return Reference("other", every or "other" not in said or "ones" in said)
    if places := _places(words):
        return Reference("places", places=places)
    if said & _MANY:
        return Reference("many", every, counted=bool(said & _BOTH))
    return Reference("all", every=True) if every else Reference("one")


def points_at_a_list(phrase: str) -> bool:
    """Such as "my list" or "there"."""
    words = set(words_of(phrase))
    return bool(words) and words <= _LIST_POINTERS


def is_placeholder(title: str) -> bool:
    """Such as "this item" or "something", which is no title."""
    words = set(words_of(title))
    vague = GLUE | PLACEHOLDERS | _MANY | vocabulary("something new isko ise یہ اس اسے کچھ")
    return not title or (bool(words) and words <= vague and not title.isupper())


def _places(words: list[str]) -> tuple[int, ...]:
    ordinals = [_ORDINALS[word] for word in words if word in _ORDINALS]
    numbers = [int(word) if word.isdecimal() else _NUMBERS.get(word, 0) for word in words]
    numbers = [number for number in numbers if number] or [2] * bool({*_BOTH, "couple"} & {*words})
    if _LAST & set(words):
        if ordinals:  # "second to last", but "first and last"
            return (*(place - 1 for place in ordinals), -1) if "and" in words else (-ordinals[0],)
        return tuple(range(-(numbers or [1])[0], 0))
    if {"to", "se", "سے"} & set(words) and len(ends := ordinals or numbers) == 2:
        return tuple(range(ends[0] - 1, ends[1]))
    if ordinals == [1] and numbers:
        return tuple(range(numbers[0]))
    if set(words) & (_MANY | _ALL):  # "those two", "all three"
        numbers = []
    if "number" in words and not numbers and "one" in words:
        numbers = [1]
    return tuple(place - 1 for place in ordinals or numbers)
