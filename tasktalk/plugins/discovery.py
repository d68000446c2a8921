"""Finds plug-ins by their entry points. One that is broken is reported and skipped."""

import logging
import re
import traceback
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from importlib.metadata import entry_points
from operator import attrgetter
from typing import Any, Literal, TypeVar

from tasktalk.errors import Invalid, Refusal
from tasktalk.settings import Settings

log = logging.getLogger(__name__)

T = TypeVar("T")
Kind = Literal["channel", "expert", "brain", "recogniser", "synthesiser"]

CHOICES: dict[Kind, tuple[str, tuple[str, ...]]] = {
    "brain": ("brain", ("embedded", "gemini", "openai", "azure")),
    "recogniser": ("stt", ("local", "google", "gemini")),
    "synthesiser": ("tts", ("local", "google")),
}
"""The setting that picks one of a kind, and the names that are built in."""

_NAME = re.compile(r"[a-z][a-z0-9_]{0,39}")


@dataclass(frozen=True)
class Fault:
    kind: Kind
    name: str
    origin: str
    cause: str

    def __str__(self) -> str:
        return f"The {self.kind} {self.name} ({self.origin}) is skipped: {self.cause}"


@dataclass(frozen=True)
class _Candidate:
    name: str
    origin: str
    load: Callable[[], Any]


class Plugins:
    def __init__(self, given: Iterable[tuple[Kind, type]] = ()) -> None:
        """`given` are classes that a program hands over, with no package to register them."""
        self.faults: list[Fault] = []
        self._given = list(given)
        self._installed = entry_points()

    def each(
        self, kind: Kind, base: type, make: Callable[[Any], T], taken: Iterable[str] = ()
    ) -> dict[str, T]:
        """What `make` makes of each sound class of the kind, by name."""
        made: dict[str, T] = {}
        for one in self._candidates(kind):
            with self._reporting(kind, one):
                if one.name in made or one.name in taken:
                    raise Invalid(f"another {kind} has that name.")
                made[one.name] = make(_loaded(one, base))
        return made

    def chosen(self, kind: Kind, base: type, settings: Settings) -> Any | None:
        """The one that the settings name, unless that is built in or broken. No other is loaded."""
        setting, built_in = CHOICES[kind]
        made = None
        for one in self._candidates(kind):
            with self._reporting(kind, one):
                is_named = one.name == getattr(settings, setting)
                if one.name in built_in or (is_named and made):
                    raise Invalid(f"another {kind} has that name.")
                if is_named:
                    made = _loaded(one, base)()
        return made

    def check_choices(self, settings: Settings) -> None:
        """Imports nothing, so a start can check its settings first."""
        for kind, (setting, built_in) in CHOICES.items():
            known = dict.fromkeys([*built_in, *(one.name for one in self._candidates(kind))])
            if getattr(settings, setting) not in known:
                raise Invalid(f"TASKTALK_{setting.upper()}: must be one of {', '.join(known)}.")

    def _candidates(self, kind: Kind) -> Iterator[_Candidate]:
        group = f"tasktalk.{kind}s"
        installed = sorted(self._installed.select(group=group), key=attrgetter("name", "value"))
        for point in installed:
            yield _Candidate(point.name, point.value, point.load)
        yield from (_handed_over(given) for its_kind, given in self._given if its_kind == kind)

    @contextmanager
    def _reporting(self, kind: Kind, one: _Candidate) -> Iterator[None]:
        try:
            yield
        except (Exception, SystemExit) as error:
            self.faults.append(fault := Fault(kind, one.name, one.origin, cause_of(error)))
            log.warning("%s", fault)


def cause_of(error: BaseException) -> str:
    """In one line. Most messages are left out, as they may hold a key or someone's words."""
    if isinstance(error, Refusal | ImportError | SyntaxError):
        return " ".join(str(error).split())
    place = traceback.extract_tb(error.__traceback__)[-1]
    return f"{type(error).__name__} at {place.filename}:{place.lineno}"


def _handed_over(given: type) -> _Candidate:
    origin = f"{given.__module__}:{given.__qualname__}"
    return _Candidate(str(getattr(given, "name", "")), origin, lambda: given)


def _loaded(one: _Candidate, base: type) -> Any:
    if not _NAME.fullmatch(one.name):
        raise Invalid("a name is up to 40 of a-z, 0-9 and _, and begins with a letter.")
    found = one.load()
    if not (isinstance(found, type) and issubclass(found, base)):
        raise Invalid(f"it is not a subclass of tasktalk.api.{base.__name__}.")
    if getattr(found, "name", None) != one.name:
        raise Invalid("its `name` must be that of its entry point.")
    if missing := getattr(found, "__abstractmethods__", None):
        raise Invalid(f"it has no `{min(missing)}` method.")
    return found
