"""Reads the date, priority, labels, member and list that are typed along with a task's title."""

import re
from collections.abc import Sequence
from typing import Literal

from pydantic import BaseModel, Field

from tasktalk.protocol import Json
from tasktalk.services import dates
from tasktalk.services.tasks import lists, members
from tasktalk.services.tasks.models import MAX_LABEL_CHARS, MAX_LABELS, without_doubles
from tasktalk.services.text.stems import fold
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow, UserRow

MAX_MARKS = 2 * MAX_LABELS
"""Later ones stay in the title."""
_PRIORITIES = {"p1": "high", "p2": "medium", "p3": "low"}
_LABEL = re.compile(rf"@[^\W\d][\w-]{{0,{MAX_LABEL_CHARS - 1}}}")
_MAX_NAME_WORDS = 4

Kind = Literal["date", "priority", "label", "member", "list"]


class Part(BaseModel):
    kind: Kind
    words: str = Field(description="As typed. Send them in `kept` to leave them in the title.")
    name: str = Field("", description="Of the label, member or list")


class Parsed(BaseModel):
    fields: Json = Field(description="What to POST to `tasks`")
    parts: list[Part]


def parse(scope: Scope, text: str, list_id: int | None, kept: Sequence[str]) -> Parsed:
    """It writes nothing. If nothing would be left as the title, nothing is read."""
    parser = _Parser(scope, text.split(), scope.lists.get(list_id or 0))
    parser.keep(kept)
    parser.read_marks()
    parser.read_date()
    title = parser.title()
    if not (title and parser.parts):
        return Parsed(fields={"title": text}, parts=[])
    return Parsed(fields={"title": title} | parser.fields, parts=parser.parts)


class _Parser:
    def __init__(self, scope: Scope, words: list[str], home: ListRow | None) -> None:
        self._scope, self._words, self._home = scope, words, home
        self._kept: set[int] = set()
        self._used: set[int] = set()
        self.parts: list[Part] = []
        self.fields: Json = {}

    def title(self) -> str:
        rest = (word for at, word in enumerate(self._words) if at not in self._used)
        return " ".join(rest).strip(" ,،")

    def keep(self, phrases: Sequence[str]) -> None:
        for phrase in (one.split() for one in phrases):
            for start in range(len(self._words)):
                if self._words[start : start + len(phrase)] == phrase:
                    self._kept.update(range(start, start + len(phrase)))

    def read_marks(self) -> None:
        """The list comes first, as it decides who its members are."""
        is_mark = re.compile(r"(?i)[#+@].|p[123]$").match
        marks = [at for at, word in enumerate(self._words) if is_mark(word)][:MAX_MARKS]
        for read in (self._read_list, self._read_member, self._read_label, self._read_priority):
            for at in marks:
                if at not in self._kept | self._used:
                    read(at)

    def read_date(self) -> None:
        if found := dates.find_date(self._words, self._kept | self._used, self._scope.now):
            due, repeat = found.schedule.due, found.schedule.repeat
            self._take(found.places, "date", due=due and due.isoformat())
            self.fields |= {"repeat": repeat} if repeat else {}
            self.fields |= {"repeat_from": "done"} if found.schedule.from_done else {}

    def _read_list(self, at: int) -> None:
        if self._words[at][0] != "#" or "list_id" in self.fields:
            return
        for places, name in self._names_from(at):
            if row := lists.named_exactly(self._scope, name):
                self._home = row
                self._take(places, "list", row.name, list_id=row.id)
                return

    def _read_member(self, at: int) -> None:
        if self._words[at][0] not in "+@" or "assignee" in self.fields:
            return
        everyone = [self._scope.user, *members.housemates(self._scope)]
        named = ((places, _named(everyone, name)) for places, name in self._names_from(at))
        places, user = next((one for one in named if one[1]), (range(0), None))
        if user is None or (home := self._shared_home(user)) is None:
            self._kept.update(places)  # a member's name is no label
            return
        if self._home is None and not home.is_default:  # so a chip says who else will see it
            self._take(places, "list", home.name, list_id=home.id)
        self._take(places, "member", user.called, assignee=user.id)

    def _shared_home(self, user: UserRow) -> ListRow | None:
        """The list that was named if they are on it, and with none named, one that they are on."""
        scope = self._scope
        if user is scope.user:
            return self._home or scope.default_list
        theirs = {
            key for member, key in members.others_with(scope, scope.lists) if member == user.id
        }
        if self._home:
            return self._home if self._home.id in theirs else None
        household = lists.named_exactly(scope, "Household")
        homes = [row for row in scope.lists.values() if row.id in theirs and row.kind == "tasks"]
        return household if household in homes else next(iter(homes), None)

    def _read_label(self, at: int) -> None:
        earlier, word = self.fields.get("labels", []), self._words[at]
        if _LABEL.fullmatch(word) and len(earlier) < MAX_LABELS:
            labels = without_doubles([*earlier, word[1:]])
            self._take(range(at, at + 1), "label", word[1:], labels=labels)

    def _read_priority(self, at: int) -> None:
        if (priority := _PRIORITIES.get(self._words[at].lower())) and "priority" not in self.fields:
            self._take(range(at, at + 1), "priority", priority=priority)

    def _names_from(self, at: int) -> list[tuple[range, str]]:
        """What may follow a mark, the longest first."""
        ends = range(min(at + _MAX_NAME_WORDS, len(self._words)), at, -1)
        runs = (range(at, end) for end in ends)
        taken = self._kept | self._used
        return [(run, self._typed(run)[1:]) for run in runs if taken.isdisjoint(run)]

    def _typed(self, places: range) -> str:
        return " ".join(self._words[at] for at in places)

    def _take(self, places: range, kind: Kind, name: str = "", **fields: object) -> None:
        self._used.update(places)
        self.fields |= fields
        self.parts.append(Part(kind=kind, words=self._typed(places), name=name))


def _named(users: Sequence[UserRow], name: str) -> UserRow | None:
    """By the whole name, or else by a first name that only one of them has."""
    whole = [user for user in users if fold(user.called) == fold(name)]
    fitting = whole or [user for user in users if fold(user.called.split()[0]) == fold(name)]
    return fitting[0] if len(fitting) == 1 else None
