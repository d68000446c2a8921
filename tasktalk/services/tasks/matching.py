"""Finds the tasks that a person means: by exact title, words, spelling, then meaning."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

from sqlmodel import col, select

from tasktalk.services.tasks import search
from tasktalk.services.tasks.search import Filter
from tasktalk.services.text.embeddings import Meanings
from tasktalk.services.text.fuzzy import Fit, fit
from tasktalk.services.text.stems import stems_of, telling_words, title_hash
from tasktalk.services.text.title_index import TitleIndex
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, TaskRow

MAX_STEMS = 24
MAX_GUESSES = 3
MAX_MATCHES = 501
"""One more than a turn may change."""
SPELLING_CANDIDATES = 300
MEANING_CANDIDATES = 100
MIN_SIMILARITY = 0.55

How = Literal["title", "words", "spelling", "some words", "meaning", "nothing"]


@dataclass(frozen=True)
class Match:
    how: How = "nothing"
    rows: list[TaskRow] = field(default_factory=list)
    where: Filter | None = None
    """Finds them all, where there may be more than `MAX_MATCHES`."""

    @property
    def weak(self) -> bool:
        return self.how in ("some words", "meaning")


def match(scope: Scope, phrase: str, where: Filter, *, every: bool = False) -> Match:
    """`every` also wants the longer titles that an exact one would otherwise beat."""
    said = stems_of(phrase)[:MAX_STEMS]
    index = scope.journal.title_index
    if index is None or index.has_all(said):
        if not every and (rows := titled(scope, phrase, where)):
            return Match("title", rows)
        has_words = replace(where, stems=tuple(f"{word} " for word in said))
        if said and (rows := search.find_rows(scope, has_words, limit=MAX_MATCHES)):
            return Match("words", rows, has_words)
    return _by_likeness(scope, said, where) if said else Match()


def titled(scope: Scope, title: str, where: Filter) -> list[TaskRow]:
    return search.find_rows(scope, replace(where, title_hash=title_hash(title)), limit=MAX_MATCHES)


def _index(scope: Scope) -> TitleIndex:
    if scope.journal.title_index is None:
        query = select(TaskRow.id, TaskRow.stems).where(scope.sees_task()).order_by(col(TaskRow.id))
        scope.journal.title_index = TitleIndex(scope.session.exec(query))
    return scope.journal.title_index


def _by_likeness(scope: Scope, said: list[str], where: Filter) -> Match:
    index = _index(scope)
    ids = where.ids if where.ids is not None else index.nearest(said, SPELLING_CANDIDATES)
    grades = {key: fit(said, index.stems.get(key, "").split()) for key in ids}
    if not (alike := tuple(key for key, grade in grades.items() if grade)):
        return Match()
    fitting: dict[Fit, list[tuple[int, int]]] = {}
    for key in sorted(search.ordered_ids(scope, replace(where, ids=alike)), reverse=True):
        shared = len(set(said) & set(index.stems[key].split()))
        fitting.setdefault(grades[key], []).append((shared, key))
    names: dict[Fit, How] = {Fit.WORDS: "words", Fit.SPELLING: "spelling", Fit.WEAK: "some words"}
    for grade in sorted(fitting, reverse=True):
        found = fitting[grade]
        if grade is Fit.WEAK:
            most_shared = max(found)[0]
            found = [pair for pair in found if pair[0] == most_shared][:MAX_GUESSES]
        if rows := search.find_rows(scope, replace(where, ids=tuple(key for _, key in found))):
            return Match(names[grade], rows)
    return Match()


def by_meaning(
    scope: Scope, phrase: str, where: Filter, meanings: Meanings, others: Sequence[str] = ()
) -> Match:
    """`others` are phrases that may be asked about next, so they are encoded in the same go."""
    if not phrase.isascii():  # the encoder knows only English
        return Match()
    index = _index(scope)
    if where not in index.candidates:
        find = (
            partial(search.find_rows, scope, where)
            if where.period
            else partial(search.newest, scope, where)
        )
        index.candidates[where] = find(limit=MEANING_CANDIDATES)
    rows = index.candidates[where]
    topics = (" ".join(telling_words(one)) for one in (phrase, *others))
    scores = meanings.similarities(next(topics), [row.title for row in rows], topics)
    if not rows or max(scores) < MIN_SIMILARITY:
        return Match()
    return Match("meaning", [rows[scores.index(max(scores))]])


def last_home(scope: Scope, title: str) -> ListRow | None:
    """The list that last held this title, even if that task is finished or deleted."""
    list_id = scope.session.exec(
        select(TaskRow.list_id)
        .where(col(TaskRow.list_id).in_(scope.lists), TaskRow.title_hash == title_hash(title))
        .order_by(col(TaskRow.id).desc())
        .limit(1)
    ).first()
    return scope.lists[list_id] if list_id else None
