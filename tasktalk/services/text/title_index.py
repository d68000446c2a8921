"""An index of titles by their words, so that looking for many names reads the titles once."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA, Prefix

from tasktalk.services.text import sounds
from tasktalk.services.text.fuzzy import other_forms
from tasktalk.storage.tables import TaskRow


class TitleIndex:
    def __init__(self, titles: Iterable[tuple[int, str]]) -> None:
        """Takes each task's id and stems."""
        self.stems = dict(iter(titles))
        self._ids: defaultdict[str, list[int]] = defaultdict(list)
        for task_id, stems in self.stems.items():
            for word in set(stems.split()):
                self._ids[word].append(task_id)
        self._words = list(self._ids)
        self.candidates: dict[Hashable, list[TaskRow]] = {}
        """By filter, the tasks that have been compared by meaning."""

    def has_all(self, said: Sequence[str]) -> bool:
        """False if no title has every one of these words."""
        return all(word in self._ids for word in said)

    def nearest(self, said: Sequence[str], limit: int) -> list[int]:
        """The tasks with the most words that are spelled like these; of equals, the newest."""
        shared: Counter[int] = Counter()
        for word in said:
            for near in self._spelled_like(word):
                shared.update(self._ids[near][-limit:])
        return sorted(shared, key=lambda key: (shared[key], key), reverse=True)[:limit]

    def _spelled_like(self, word: str) -> set[str]:
        """Those within a slip or two of it, that sound like it, that begin it or that it begins."""
        slips = 2 if len(word) >= 5 else 1 if len(word) >= 3 else 0
        close = process.extract(
            word, self._words, scorer=OSA.distance, score_cutoff=slips, limit=None
        )
        longer = process.extract(
            word, self._words, scorer=Prefix.similarity, score_cutoff=len(word), limit=None
        )
        starts = {word[:length] for length in range(1, len(word))} & self._ids.keys()
        keys = {_sound(word), _sound(word).removesuffix("s")}
        alike = {one for key in keys for one in self._by_consonants.get(key, ())} | other_forms(
            word
        )
        return starts | (alike & self._ids.keys()) | {found[0] for found in (*close, *longer)}

    @cached_property
    def _by_consonants(self) -> dict[str, list[str]]:
        words = defaultdict(list)
        for word in filter(str.isalpha, self._words):
            words[_sound(word)].append(word)
        return words


def _sound(word: str) -> str:
    """English writes one sound as "g" or "j"."""
    return sounds.consonants(word).replace("j", "g")
