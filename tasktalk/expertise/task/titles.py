"""What a new task's title says besides its name: "@errands", "p1", or that it is a birthday."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tasktalk import languages
from tasktalk.expertise import which_person
from tasktalk.expertise.task.models import plain
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services.tasks import members
from tasktalk.services.tasks.models import MAX_LABEL_CHARS, MAX_LABELS, Priority, without_doubles
from tasktalk.services.text.stems import vocabulary, words_of

_LABEL = re.compile(r"(?:^|(?<= )(?=(?:(?:@\S++|[pP][123])(?: |$)){1,21}$))@([^\W\d][\w-]*)(?!\S)")
"""At the start or the end. In "follow @nasa online" it is one of the words."""
_PRIORITY = re.compile(r"(?i)^p([123]) | p([123])$")
_PRIORITIES: dict[str, Priority] = {"1": "high", "2": "medium", "3": "low"}
_OCCASION = re.compile(rf"(?i)(\S+ ){{0,4}}{languages.any_of('occasions.yearly')}")
_AN_ERRAND = vocabulary("occasions.an_errand")


@dataclass(frozen=True)
class Marked:
    title: str
    labels: list[str]
    priority: Priority | None


def read_marks(turn: ActingTurn, title: str) -> Marked:
    """A member's name after an @ is no label."""
    people = members.housemates(turn.scope) if "@" in title else []
    labels = [word for word in _LABEL.findall(title) if not which_person.fitted(word, people)]
    rest = " ".join(_LABEL.sub(lambda at: "" if at[1] in labels else at[0], title).split())
    if mark := _PRIORITY.search(rest):
        return Marked(_PRIORITY.sub("", rest, count=1), labels, _PRIORITIES[mark[1] or mark[2]])
    return Marked(rest, labels, None) if labels and rest else Marked(title, [], None)


def checked_labels(turn: ActingTurn, said: Sequence[str]) -> list[str]:
    labels = without_doubles([one.removeprefix("@").strip() for one in said if one.strip("@ ")])
    if len(labels) > MAX_LABELS or any(len(label) > MAX_LABEL_CHARS for label in labels):
        turn.stop(plain("too_many_labels", count=MAX_LABELS, total=MAX_LABEL_CHARS))
    return labels


def is_yearly(title: str) -> bool:
    """As "Mum's birthday" is, and "a cake for Mum's birthday" is not."""
    return bool(_OCCASION.fullmatch(title)) and _AN_ERRAND.isdisjoint(words_of(title))
