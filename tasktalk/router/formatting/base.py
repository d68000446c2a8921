"""What the text and voice formatters share: filling a result's template."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import ClassVar, TypeVar, get_args

from tasktalk.expertise.registry import Experts
from tasktalk.protocol import Json, Language
from tasktalk.router.formatting.catalogue import Catalogue
from tasktalk.router.formatting.when import say_due, say_lead, say_length, say_repeat, say_span
from tasktalk.services.dates import Due
from tasktalk.services.tasks.models import parse_due

T = TypeVar("T")

MAX_NAME_CHARS = 120
MAX_QUOTE_CHARS = 400


class Formatter(ABC):
    style: ClassVar[str]
    """Picks a template's variant."""
    page_size: ClassVar[int]
    """How many tasks one reply shows or names."""

    def __init__(self, experts: Experts) -> None:
        self._catalogues = {
            language: Catalogue(language, self.style, experts) for language in get_args(Language)
        }

    def word(self, results: list[Json], language: Language, now: datetime) -> str:
        words = self._catalogues[language]
        statements: list[str] = []
        questions: list[str] = []
        for result in results or [{"outcome": "confirmation.noted"}]:
            blanks = Blanks(self, words, result, now)
            line = words.fill(result["outcome"], blanks, one=blanks.size == 1)
            (questions if "asks" in result else statements).append(line)
        return self.join(list(dict.fromkeys(statements)), questions, words)

    @abstractmethod
    def join(self, statements: list[str], questions: list[str], words: Catalogue) -> str: ...

    @abstractmethod
    def plain(self, text: str) -> str:
        """Makes a user's text safe for the channel."""

    @abstractmethod
    def quote(self, answer: str) -> str:
        """An agent's answer, made safe likewise."""

    def name(self, text: str) -> str:
        """A title or a list's name, as it stands in a sentence."""
        return self.plain(shorten(text, MAX_NAME_CHARS))

    def blocks(self, blanks: "Blanks") -> Mapping[str, Callable[[], str]]:
        """Further blanks that only this style's templates use."""
        return {}


def shorten(text: str, limit: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= limit else f"{text[: limit - 1].rstrip()}…"


@dataclass
class Blanks(Mapping[str, object]):
    """What a template may name: the result's own fields, and phrases made from them."""

    formatter: Formatter
    words: Catalogue
    result: Json
    now: datetime

    @property
    def tasks(self) -> list[Json]:
        return list(self.result.get("tasks", []))

    @property
    def size(self) -> int:
        return int(self.result.get("count") or len(self.result.get("words", [])))

    def __getitem__(self, key: str) -> object:
        name = self.formatter.name
        phrases: dict[str, Callable[[], object]] = {
            "tasks": lambda: self._series(self.tasks, lambda task: name(task["title"])),
            "each": lambda: self._series(self.tasks, self._with_details),
            "placed": lambda: self._series(self.tasks, partial(self._with_details, placed=True)),
            "options": lambda: self._series(self.tasks, self._with_details, "or"),
            "details": lambda: self.words.commas(["", *self.details(self.tasks[0])]),
            "schedule": lambda: self.schedule(self.tasks[0]) or self.words.say("words.no_date"),
            "priority": lambda: self.words.say(f"priority.{self.tasks[0]['priority']}"),
            "notes": lambda: self.formatter.plain(shorten(self.tasks[0]["notes"], MAX_QUOTE_CHARS)),
            "and_more": self._and_more,
            "owned": lambda: self._series(self.tasks, self._with_owner),
            "assignee": lambda: self.person(self.tasks[0]["assignee"]),
            "rota": lambda: self._series(self.tasks[0]["rota"], self.person),
            "labels": lambda: self._series(self.tasks[0]["labels"], self.formatter.plain),
            "aisle": lambda: self.words.say(f"aisle.{self.tasks[0]['aisle']}"),
            "giver": lambda: self.formatter.plain(self.result["giver"]["name"]),
            "left": self._time_left,
            "span": self._span,
            "for_occurrence": self._occurrence,
            "deeds": lambda: self._series(self.result["entries"], self.deed),
            "quoted": lambda: self.formatter.quote(self.result["answer"]),
            "list": lambda: name(self.result["list_name"]),
            "lists": lambda: self._series(self.result["lists"], lambda entry: name(entry["name"])),
            "words": lambda: self._series(self.result["words"], name),
            **self.formatter.blocks(self),
        }
        if key not in self.result or key in ("tasks", "lists", "words", "giver"):
            return phrases[key]()
        value = self.result[key]
        if isinstance(value, list):
            return self._series(value, lambda item: name(str(item)))
        return self.formatter.plain(value) if isinstance(value, str) else value

    def __iter__(self) -> Iterator[str]:
        return iter(self.result)

    def __len__(self) -> int:
        return len(self.result)

    def schedule(self, task: Json, *, brief: bool = False) -> str:
        due = self._due(task["due"])
        parts = [say_due(self.words, due, self.now.date(), brief=brief)] if due else []
        if task["repeat"]:
            minute = due.minute if isinstance(due, datetime) else 0
            from_done = task.get("repeat_from") == "done"
            parts.append(
                say_repeat(self.words, task["repeat"], self.now.tzinfo, minute, from_done=from_done)
            )
        if task["due"] and (minutes := task.get("lead_minutes")):
            parts.append(say_lead(self.words, minutes))
        return self.words.commas(parts)

    def details(self, task: Json, *, brief: bool = False) -> list[str]:
        found = []
        if schedule := self.schedule(task, brief=brief):
            found.append(schedule if brief else self.words.say("words.due", schedule=schedule))
        if task["priority"]:
            found.append(self.words.say(f"priority.{task['priority']}"))
        found += self.owner(task)
        if task.get("rota") and not brief:
            found.append(
                self.words.say("words.in_turns", rota=self._series(task["rota"], self.person))
            )
        if task.get("labels"):
            labels = self._series(task["labels"], self.formatter.plain)
            found.append(self.words.say("words.labelled", labels=labels))
        return found

    def owner(self, task: Json) -> list[str]:
        """Says "for Sam" if the task is someone else's."""
        name = self._names.get(task.get("assignee") or "")
        return [self.words.say("words.for_person", person=name)] if name else []

    def person(self, user_id: str | None) -> str:
        return self._names.get(user_id or "") or self.words.say(
            "words.you" if user_id else "words.someone"
        )

    def deed(self, entry: Json) -> str:
        at = datetime.fromisoformat(entry["at"]).astimezone(self.now.tzinfo)
        return self.words.say(
            f"deed.{entry['what']}",
            title=self.formatter.name(entry["title"]),
            person=self.person(entry["by"]),
            when=say_due(self.words, at, self.now.date(), brief=True),
        )

    @property
    def _names(self) -> dict[str, str]:
        people = self.result.get("people", [])
        return {one["id"]: self.formatter.plain(one["name"]) for one in people}

    def _due(self, text: str | None) -> Due | None:
        return parse_due(text, self.now.tzinfo) if text else None

    def _span(self) -> str:
        span = self.result.get("period", {})
        first, last = self._due(span.get("first")), self._due(span.get("last"))
        return say_span(self.words, first, last, self.now.date())

    def _occurrence(self) -> str:
        if (due := self._due(self.result.get("occurrence"))) is None:
            return ""
        when = say_due(self.words, due, self.now.date(), brief=True)
        return self.words.say("words.for_occurrence", when=when)

    def _and_more(self) -> str:
        """For a result that holds only the first page of what it is about."""
        left = self.result.get("unlisted", 0)
        return self.words.say("words.and_more", count=left) if left else ""

    def _time_left(self) -> str:
        due = self._due(self.tasks[0]["due"])
        left = due.timestamp() - self.now.timestamp() if isinstance(due, datetime) else 0
        return say_length(self.words, left)

    def _with_owner(self, task: Json) -> str:
        return " ".join([self.formatter.name(task["title"]), *self.owner(task)])

    def _with_details(self, task: Json, *, placed: bool = False) -> str:
        details = self.details(task, brief=True)
        if placed or not self.result.get("list_name"):
            details.append(self.words.say("words.on_list", list=self.formatter.plain(task["list"])))
        if task["done"]:
            details.append(self.words.say("words.done"))
        title = self.formatter.name(task["title"])
        joined = self.words.commas(details)
        return (
            self.words.say("words.with_details", title=title, details=joined) if details else title
        )

    def _series(self, items: list[T], say: Callable[[T], str], last_word: str = "and") -> str:
        said = [say(item) for item in items[: self.formatter.page_size + 1]]
        if left := len(items) - len(said):
            left += self.result.get("unlisted", 0)
            said[-1] = self.words.say("words.others", count=left + 1)
        return self.words.series(said, last_word)
