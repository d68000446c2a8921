"""Gather the labelled sentences, hold some out, and mix the rest into an endless varied stream."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import accumulate
from pathlib import Path
from random import Random

from tasktalk.router.brains.embedded.labels import LANGUAGES, Language
from tasktalk.services.shopping import products
from training import corpora, markup, standoff
from training.backgrounds import Backgrounds
from training.compose import Composer
from training.grammar import Grammar
from training.markup import Sentence
from training.noise import add_noise, rejoin
from training.questions import vary_question
from training.slots import Slots, frame_words

SOURCES = {
    "free": Path(__file__).parent / "sentences",
    "dialogues": Path(__file__).parent / "dialogues",
}
HELD_OUT_SHARE = 0.05

_MIX = {
    "dialogues": 57,
    "free": 16,
    "corpus": 13,
    "templates": 2,
    "joined": 3,
    "off-topic": 8,
    "small talk": 1,
}
_LANGUAGE_MIX: list[Language] = ["en", "en", "en", "ur", "roman_ur"]
_RARE = {"history", "my_day", "to_buy", "skip", "list_add_to", "list_copy", "unsupported"}
_JOINABLE = {"add", "shop", "complete", "delete", "update", "read", "list_create", "reopen"}
# Off-topic sentences that sound like ours teach the most.
_SOUNDS_LIKE_US = re.compile(
    r"\b(add|put|remove|delete|cancel|clear|change|set|need|make|create|update|\w*list|order|out)\b"
    r"|شامل|فہرست|لسٹ|ہٹا|حذف",
    re.IGNORECASE,
)


def load(folder: Path) -> list[Sentence]:
    """Every labelled sentence: our own, the relabelled ones, and the corpora's by intent."""
    sentences = []
    for source, written in SOURCES.items():
        for path in sorted(written.glob("*.txt")):
            good, complaints = markup.read(path, source)
            sentences += good
            for complaint in complaints:
                print(f"Skipped {complaint}")
    rows = list(corpora.read_rows(folder))
    sentences += standoff.load(standoff.index(rows))
    labelled = {standoff.digest(sentence.text) for sentence in sentences}
    unique = {standoff.digest(row.text): row for row in rows}
    others = (corpora.label_by_intent(row) for key, row in unique.items() if key not in labelled)
    return [*sentences, *filter(None, others)]


def split(sentences: Iterable[Sentence]) -> tuple[list[Sentence], list[Sentence]]:
    """Training and held-out sentences. A hash decides, so each keeps its side in every run."""
    training, held_out = [], []
    for sentence in sentences:
        words = re.findall(r"\w+", sentence.text.lower())
        draw = int.from_bytes(hashlib.sha256(" ".join(words).encode()).digest()[:2]) / 2**16
        (held_out if draw < HELD_OUT_SHARE else training).append(sentence)
    return training, held_out


def _group(sentence: Sentence) -> str:
    if sentence.source in SOURCES:
        return sentence.source
    return sentence.source.partition(" ")[2] or "corpus"


def _copies(sentence: Sentence) -> int:
    """How often a sentence comes up, against others of its group."""
    if _group(sentence) != "off-topic":
        is_rare = any(one.action in _RARE or {*one.kinds} & {*"hebcqy"} for one in sentence.clauses)
        return 2 if is_rare else 1
    copies = 2 if sentence.language == "en" and not sentence.source.startswith("top") else 1
    return 3 * copies if _SOUNDS_LIKE_US.search(sentence.text) else copies


def _shuffled_forever(sentences: list[Sentence], random: Random) -> Iterator[Sentence]:
    while sentences:
        yield from random.sample(sentences, len(sentences))


class Stream:
    """Training sentences without end, each varied afresh whenever it comes up."""

    def __init__(self, sentences: list[Sentence], folder: Path, seed: int) -> None:
        self._random = random = Random(seed)
        self.grammar = Grammar(random)
        self._slots = Slots(sentences, self.grammar, random)
        for language, phrase in sorted(set(corpora.date_phrases(folder))):
            self._slots.learn(language, "bare_date", rejoin(phrase))
        for language in LANGUAGES:
            for name in products.names(language):
                self._slots.learn(language, "item", name)
        self._composer = Composer(self.grammar, self._slots, random)
        self._backgrounds = Backgrounds(sentences, random)

        groups: dict[str, list[Sentence]] = defaultdict(list)
        self._requests: dict[Language, list[Sentence]] = defaultdict(list)
        for sentence in sentences:
            groups[_group(sentence)] += [sentence] * _copies(sentence)
            if _can_join(sentence):
                self._requests[sentence.language].append(sentence)
        self._groups = {name: _shuffled_forever(each, random) for name, each in groups.items()}

    def __iter__(self) -> Iterator[Sentence]:
        names = [name for name in _MIX if name in {*self._groups, "templates", "joined"}]
        weights = list(accumulate(_MIX[name] for name in names))
        while True:
            sentence = self._draw(self._random.choices(names, cum_weights=weights)[0])
            if self._random.random() < 0.08 and len(sentence.text.split()) > 2:
                sentence = self._composer.pad(sentence)
            yield add_noise(sentence, self._random)

    def _draw(self, group: str) -> Sentence:
        language, written = self._random.choice(_LANGUAGE_MIX), None
        if group == "joined" and self._requests[language]:
            count = self._random.choice([2] * 7 + [3, 3, 3, 4, 6])
            requests = self._random.choices(self._requests[language], k=count)
            sentence = self._composer.join([self._vary(request) for request in requests])
        elif group in ("templates", "joined"):
            sentence = self._vary(self.grammar.sentence(language), swap_chance=0.15)
        else:
            written = next(self._groups[group])
            sentence = self._vary(written, swap_chance=0.4 if group == "dialogues" else 0.6)
        return self._backgrounds.fill(vary_question(sentence, self._random), written)

    def _vary(self, sentence: Sentence, swap_chance: float = 0.6) -> Sentence:
        clauses = []
        for clause in sentence.clauses:
            if self._random.random() < swap_chance:
                clause = self._slots.swap(sentence.language, clause)
            if self._random.random() < 0.11:
                clause = self._composer.several_items(sentence.language, clause)
            if self._random.random() < 0.03:
                clause = self._composer.second_thought(sentence.language, clause)
            clauses.append(clause)
        return replace(sentence, clauses=tuple(clauses))


def _can_join(sentence: Sentence) -> bool:
    """Short requests with words of their own, so that it is clear where each one starts."""
    return (
        not (sentence.asked or sentence.last)
        and len(sentence.text.split()) <= 12
        and all(clause.action in _JOINABLE and frame_words(clause) for clause in sentence.clauses)
    )
