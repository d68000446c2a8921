"""Finds the tasks that a person means: by exact title, words, spelling, then meaning."""

from dataclasses import dataclass, field
from typing import Literal

from sqlmodel import col, select

from tasktalk.services import search
from tasktalk.services.likeness import Fit, fit
from tasktalk.services.meaning import Meanings
from tasktalk.services.scope import Scope
from tasktalk.services.search import Filter
from tasktalk.services.words import stems_of, telling_words, title_hash
from tasktalk.storage.tables import ListRow, TaskRow

MAX_STEMS = 24
MAX_GUESSES = 3
SPELLING_CANDIDATES = 5_000
MEANING_CANDIDATES = 100
MIN_SIMILARITY = 0.55

How = Literal["title", "words", "spelling", "some words", "meaning", "nothing"]


@dataclass(frozen=True)
class Match:
    how: How = "nothing"
    rows: list[TaskRow] = field(default_factory=list)

    @property
    def weak(self) -> bool:
        return self.how in ("some words", "meaning")


def match(scope: Scope, phrase: str, where: Filter, *, every: bool = False) -> Match:
    """`every` also wants the longer titles that an exact one would otherwise beat."""
    if not every and (rows := titled(scope, phrase, where)):
        return Match("title", rows)
    said = stems_of(phrase)[:MAX_STEMS]
    if not said:
        return Match()
    has_words = (col(TaskRow.stems).contains(f" {word} ", autoescape=True) for word in said)
    if rows := search.find_rows(scope, where, *has_words):
        return Match("words", rows)
    return _by_likeness(scope, said, where)


def titled(scope: Scope, title: str, where: Filter) -> list[TaskRow]:
    return search.find_rows(scope, where, col(TaskRow.title_hash) == title_hash(title))


def _by_likeness(scope: Scope, said: list[str], where: Filter) -> Match:
    query = select(TaskRow.id, TaskRow.stems).where(*search.conditions(scope, where))
    newest = query.order_by(col(TaskRow.id).desc()).limit(SPELLING_CANDIDATES)
    fitting: dict[Fit, list[tuple[int, int]]] = {}
    for task_id, stems in scope.session.exec(newest):
        title = stems.split()
        if grade := fit(said, title):
            fitting.setdefault(grade, []).append((len(set(said) & set(title)), task_id))
    names: dict[Fit, How] = {Fit.WORDS: "words", Fit.SPELLING: "spelling", Fit.WEAK: "some words"}
    for grade in sorted(fitting, reverse=True):
        found = fitting[grade]
        if grade is Fit.WEAK:
            most_shared = max(found)[0]
            found = [pair for pair in found if pair[0] == most_shared][:MAX_GUESSES]
        ids = search.has_id_in(task_id for _, task_id in found)
        if rows := search.find_rows(scope, where, ids):
            return Match(names[grade], rows)
    return Match()


def by_meaning(scope: Scope, phrase: str, where: Filter, meanings: Meanings) -> Match:
    if not phrase.isascii():  # the encoder knows only English
        return Match()
    if where.period:
        rows = search.find_rows(scope, where, limit=MEANING_CANDIDATES)
    else:
        rows = search.newest(scope, where, MEANING_CANDIDATES)
    topic = " ".join(telling_words(phrase))
    scores = meanings.similarities(topic, [row.title for row in rows])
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
