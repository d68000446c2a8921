"""iCalendar's syntax (RFC 5545): folded lines, properties and nested components."""

import quopri
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from tasktalk.transfer.formats.collector import Collector, quoted

_MAX_DEPTH = 10
_MAX_PARTS = 10_000
_PROPERTY = re.compile(r'([\w.-]++)((?:;(?:[^":;]++|"[^"]*+")*+)*+):(.*)')
_PARAMETER = re.compile(r';([\w-]++)=("[^"]*+"|[^;]*+)')
_FOLDED_LINE = re.compile(r".++(?:\n[ \t].*+)*+")


@dataclass(slots=True)
class Property:
    value: str
    parameters: dict[str, str]

    @property
    def text(self) -> str:
        value = self.value
        if self.parameters.get("ENCODING", "").upper() == "QUOTED-PRINTABLE":
            value = quopri.decodestring(value.encode(errors="replace")).decode(errors="replace")
        return re.sub(r"\\([\\;,:nN])", lambda m: "\n" if m[1] in "nN" else m[1], value)


@dataclass(slots=True)
class Component:
    name: str
    line: int
    properties: dict[str, list[Property]] = field(default_factory=dict)
    children: list["Component"] = field(default_factory=list)
    size: int = 0

    def take(self, name: str) -> Property | None:
        """The first of that name. Any others stay behind."""
        given = self.properties.get(name)
        return given.pop(0) if given else None

    def text(self, name: str) -> str:
        given = self.take(name)
        return given.text if given else ""

    def peek(self, name: str) -> str:
        given = self.properties.get(name)
        return given[0].text if given else ""


def entries(text: str, found: Collector) -> Iterator[tuple[Component | None, Component]]:
    """Each task, event and so on with its calendar, and then that calendar itself."""
    inside: list[Component] = []
    for number, line in _unfolded(text):
        found.place = f"line {number}"
        parts = _PROPERTY.fullmatch(line)
        name, value = (parts[1].upper(), parts[3]) if parts else ("", "")
        if name == "BEGIN":
            inside.append(Component(value.strip().upper(), number))
        elif not inside:
            found.remark("Left out for being outside the calendar", line)
            continue
        elif parts is None:
            raise found.damaged(f"{quoted(line)} is not an iCalendar property")
        elif name != "END":
            given = {key.upper(): each.strip('"') for key, each in _PARAMETER.findall(parts[2])}
            inside[-1].properties.setdefault(name, []).append(Property(value, given))
        elif (ended := inside.pop()).name != value.strip().upper():
            raise found.damaged(f"{quoted(ended.name)}, begun at line {ended.line}, is not ended")
        elif not inside or inside[-1].name == "VCALENDAR":
            yield inside[-1] if inside else None, ended
            continue
        else:
            inside[-1].children.append(ended)
        inside[-1].size += 1
        if len(inside) > _MAX_DEPTH or inside[-1].size > _MAX_PARTS:
            raise found.damaged("an entry is nested too deeply or has too many parts")
    if inside:
        last = inside[-1]
        raise found.damaged(f"it ends inside {quoted(last.name)}, begun at line {last.line}")


def _unfolded(text: str) -> Iterator[tuple[int, str]]:
    number, counted = 1, 0
    for line in _FOLDED_LINE.finditer(text):
        number += text.count("\n", counted, line.start())
        counted = line.start()
        if not line[0].isspace():
            yield number, line[0].replace("\n ", "").replace("\n\t", "").lstrip("\ufeff \t")
