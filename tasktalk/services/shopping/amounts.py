"""Reads and changes the amount in a title, such as the 2 of "2 loaves of bread"."""

import re
from dataclasses import dataclass
from fractions import Fraction

from tasktalk import languages
from tasktalk.services.shopping import products
from tasktalk.services.text.stems import one_form, stems_of, vocabulary, words_of

MAX_AMOUNT = 99_999
_MIN_GRAMS = 25
_MAX_TITLE_CHARS = 200
"""A longer title is no thing to get."""


def _numbers(key: str) -> dict[str, float]:
    return {word: float(n) for word, n in re.findall(r"(\S+):([\d.]+)", languages.spellings(key))}


# In "do laundry" and "teen club", Roman Urdu's 2 and 3 are English words.
_DOUBTFUL = _numbers("amounts.doubtful_numbers")
_WORDS = _numbers("amounts.numbers") | _DOUBTFUL
_NOT_A_THING = vocabulary("amounts.not_a_thing")
_GETTING = languages.any_of("amounts.getting")
_MORE = languages.any_of("amounts.more")
_UNIT = rf"(?:{languages.any_of('amounts.units')}(?!\w))"
_SPELT = "|".join(sorted(_WORDS, key=len, reverse=True))
_NUMBER = rf"(?P<number>[1-9]/[1-9]|\d{{1,5}}(?:\.\d{{1,3}})?|(?:{_SPELT})(?!\w))"
_MEASURE = rf"(?P<more> {_MORE}(?!\w))?(?: ?(?P<unit>{_UNIT})(?P<more_too> {_MORE}(?!\w))?)?"
_PATTERNS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        rf"^(?:{_GETTING} )?(?P<all>(?:(?P<another>another )|a )?{_NUMBER}(?: a)?{_MEASURE}"
        rf"(?: ?[x×])?(?: of)?) (?=\w)",
        rf"(?<=\w)(?P<all> \(?[x×] ?{_NUMBER}\)?)$",
        rf"(?<=\w)(?P<all>,? \(?{_NUMBER} ?(?P<unit>{_UNIT})\)?)$",
    )
]
_ALONE = re.compile(
    rf"(?i)(?:(?P<another>another )|a |[x×] ?)?{_NUMBER}(?: a)?{_MEASURE}(?: ?[x×])?"
)


@dataclass(frozen=True)
class Amount:
    number: float
    unit: str
    is_more: bool
    """As in "2 more milk"."""
    thing: str = ""
    """The title without it."""
    span: tuple[int, int] = (0, 0)
    """Where the number stands in the title."""

    @property
    def words(self) -> str:
        """The amount as text, without the item's name."""
        return f"{self.number:g} {self.unit}".strip() + " more" * self.is_more

    @property
    def is_a_weight(self) -> bool:
        """Or a volume, so that a bare number can't be a count of its unit."""
        return bool(self.unit) and (self.number >= _MIN_GRAMS or self.number % 1 > 0)


def in_title(title: str) -> Amount | None:
    if len(title) > _MAX_TITLE_CHARS:
        return None
    for pattern in _PATTERNS:
        if not (found := pattern.search(one_form(title))):
            continue
        thing = (title[: found.start("all")] + title[found.end("all") :]).strip()
        following = "".join(words_of(title[found.end("all") :])[:1])
        is_doubtful = found["number"].lower() in _DOUBTFUL and not found.groupdict().get("unit")
        if following in _NOT_A_THING or (is_doubtful and not products.is_urdu_product(following)):
            continue
        return _amount(found, " ".join(thing.split()))
    return None


def alone(words: str) -> Amount | None:
    """For words that are only an amount: "three", "2 kg" or "two more"."""
    found = _ALONE.fullmatch(
        re.sub(rf"(?i)^an? (?={_UNIT}$)(?!dozen)", "1 ", one_form(words).strip())
    )
    return _amount(found, "") if found else None


def number_in(title: str) -> int | float | None:
    found = in_title(title)
    return None if found is None else int(found.number) if found.number % 1 == 0 else found.number


def thing_in(title: str) -> str:
    return found.thing if (found := in_title(title)) else title


def key_of(title: str) -> str:
    """Equal for two amounts of one thing."""
    return " ".join(stems_of(re.sub(rf"(?i)^{_GETTING} ", "", thing_in(title))))


def changed(title: str, new: Amount) -> str | None:
    """The title with that amount, or that much more. None if the two can't be added up."""
    old = in_title(title)
    is_same_unit = old is not None and stems_of(old.unit) == stems_of(new.unit)
    if new.is_more and old and (not is_same_unit if new.unit else old.is_a_weight):
        return None
    total = new.number + (old.number if old else 1) if new.is_more else new.number
    number = f"{min(total, MAX_AMOUNT):g}"
    if old and (is_same_unit or not new.unit):
        start, end = old.span
        return re.sub(r"\ba $", "", title[:start]) + number + re.sub("^ a ", " ", title[end:])
    verb, thing = re.findall(rf"(?is)^({_GETTING} |)(?:an? |some )?(.+)", thing_in(title))[0]
    return str(verb + " ".join(filter(None, (number, new.unit, thing))))


def merged(title: str, said: str) -> str | None:
    """An open item's title, once the same thing has been added again as `said`."""
    old, new = in_title(title), in_title(said)
    if new is None:
        return title
    replaces = not new.is_more and (new.unit or (old and old.is_a_weight))
    return said if replaces else changed(title, new)


def _amount(found: re.Match[str], thing: str) -> Amount:
    parts, said = found.groupdict(), found["number"].lower()
    number = _WORDS.get(said) or float(Fraction(said))
    is_more = bool(parts.get("more") or parts.get("more_too") or parts.get("another"))
    return Amount(number, parts.get("unit") or "", is_more, thing, found.span("number"))


def without_more(title: str) -> str:
    """A first "2 more milk" is "2 milk"."""
    found = in_title(title)
    if found is None or not found.is_more:
        return title
    return re.sub(rf"(?i)another | {_MORE}(?= )", "", title, count=1)
