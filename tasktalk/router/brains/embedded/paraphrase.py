"""Reads a sentence that asks what an example does, with another verb or in another order."""

from dataclasses import dataclass
from itertools import groupby
from typing import Self

from tasktalk import languages
from tasktalk.router.brains.embedded.example import Example, key_of
from tasktalk.services.text.stems import GLUE, PLACEHOLDERS, vocabulary, words_of
from tasktalk.sessions.state import ExpertCall


def _keys(entry: str) -> frozenset[str]:
    return frozenset(map(key_of, languages.spellings(entry).split()))


_ASKING = _keys("paraphrase.asking")
_DENYING = vocabulary("paraphrase.denying")
_VERBS = {
    "remove": _keys("paraphrase.verbs_remove"),
    "show": _keys("paraphrase.verbs_show"),
    "write": _keys("paraphrase.verbs_write"),
}
_FILLER = GLUE | _ASKING | _keys("paraphrase.filler")
_NUMBERS = vocabulary("paraphrase.numbers")
_UNITS = _keys("paraphrase.units")


def _mood(words: list[str]) -> tuple[bool, bool]:
    """Whether it asks and whether it denies: neither is a paraphrase of a plain command."""
    asks = any(key_of(word) in _ASKING for word in words[:1])
    return asks, not _DENYING.isdisjoint(words_of(" ".join(words)))


@dataclass(frozen=True)
class _Sentence:
    verb: str | None
    amount: list[str]
    rest: list[str]
    """With an empty word where the verb and the amount were."""

    @classmethod
    def of(cls, words: list[str], *, with_amount: bool = False) -> Self:
        rest = list(words)
        span = _amount_in(rest) if with_amount else slice(0, 0)
        amount, rest[span] = rest[span], [""]
        keys = [key_of(word) for word in rest]
        at = next((at for at, key in enumerate(keys) if key and key not in _FILLER), 0)
        verb = next((kind for kind, verbs in _VERBS.items() if keys[at] in verbs), None)
        if verb:
            rest[at] = ""
        return cls("show" if _mood(words)[0] else verb, amount, rest)

    @property
    def keys(self) -> list[str]:
        return [key for key in map(key_of, self.rest) if key and key not in _FILLER]


class Paraphrases:
    """Of one example. `siblings` are all of its expert's."""

    def __init__(self, example: Example, siblings: list[Example]) -> None:
        self.example = example
        self._is_only_action = all(one.fixed == example.fixed for one in siblings)
        self._known = {key for one in siblings for key in one.telling_keys}
        self._subjects = example.telling_keys - _FILLER.union(*_VERBS.values())
        self._amounts = [sample for sample in example.samples if is_amount(sample)]
        self._phrases = len(example.slots) - len(self._amounts)
        verbs = (_Sentence.of(one.wording).verb for one in siblings if one.fixed == example.fixed)
        self._verb = next(filter(None, verbs), "write")

    def fit(self, words: list[str]) -> float:
        """Above 0 if it has the example's kind of verb and its subject, and no word to spare."""
        said = self._read(words)
        keys, has_amount = said.keys, bool(said.amount)
        if (len(self._runs(said)), has_amount) != (self._phrases, len(self._amounts)):
            return 0
        if PLACEHOLDERS.intersection(keys) or _mood(words)[1] != _mood(self.example.wording)[1]:
            return 0
        if said.verb is None:  # "weather in Leeds", but not "buy a timer"
            is_implied = self._verb == "write" if has_amount else self._is_only_action
            return is_implied and not self._subjects.isdisjoint(keys[:1])
        if said.verb != self._verb:
            return 0
        units = {key_of(amount.split()[-1]) for amount in self._amounts}
        measures_alike = has_amount and self._phrases > 0 and key_of(said.amount[-1]) in units
        return len(self._subjects.intersection(keys)) + measures_alike / 2

    def allows(self, words: list[str]) -> bool:
        """Whether nothing rules the example out, however near in meaning the words are."""
        said = self._read(words)
        has_its_verb = said.verb == self._verb or (said.verb is None and self._verb == "write")
        is_bare = bool(self._amounts) and not said.amount and bool(self._runs(said))
        return has_its_verb and not is_bare and _mood(words) == _mood(self.example.wording)

    def call(self, words: list[str]) -> ExpertCall | None:
        """An amount goes where the example has one, and unknown words into the other slots."""
        said = self._read(words)
        amounts, runs = [said.amount], self._runs(said)[-self._phrases :]
        sources = [amounts if is_amount(sample) else runs for sample in self.example.samples]
        return self.example.call([one.pop(0) if one else [] for one in sources], unsure=True)

    def _read(self, words: list[str]) -> _Sentence:
        return _Sentence.of(words, with_amount=bool(self._amounts))

    def _runs(self, said: _Sentence) -> list[list[str]]:
        """The stretches of words that none of the expert's examples has."""
        runs = groupby(said.rest, lambda word: not word or key_of(word) in self._known)
        cut = (_without_filler(list(run)) for is_known, run in runs if not is_known)
        return [run for run in cut if run]


def _without_filler(words: list[str]) -> list[str]:
    telling = [at for at, word in enumerate(words) if key_of(word) not in _FILLER]
    return words[telling[0] : telling[-1] + 1] if telling else []


def is_amount(sample: str) -> bool:
    words = sample.split()
    return _amount_in(words) == slice(0, len(words))


def _amount_in(words: list[str]) -> slice:
    """The first number with its unit, as in "20 minutes", "an hour" and "half an hour"."""
    keys = ["".join(words_of(word)) for word in words]
    for start, key in enumerate(keys):
        following = key_of(words[start + 1]) if words[start + 1 :] else ""
        if key[:1].isdigit() or key in _NUMBERS or (key in ("a", "an") and following in _UNITS):
            end = start + 1
            while end < len(keys) and (keys[end] in _NUMBERS or keys[end] in ("a", "an")):
                end += 1
            return slice(start, end + (end < len(keys) and keys[end] not in GLUE))
    return slice(0, 0)
