"""Parses JSON, and takes values from its objects with their types checked."""

import json
import re
from collections.abc import Iterator
from datetime import tzinfo
from typing import Any

from tasktalk.errors import Invalid
from tasktalk.services.dates import Due
from tasktalk.transfer.formats.collector import Collector, Extra, brief, quoted
from tasktalk.transfer.formats.written_dates import iso

_MAX_CONTAINERS = 3_000_000
_BETWEEN = re.compile(r"(?:[\s,]++|(?:#|//).*+)*+")


def parse(text: str) -> list[Any]:
    """The items of an array, or the values that follow one another, as in a task a line."""
    if text.count("{") + text.count("[") > _MAX_CONTAINERS:
        raise Invalid("error.json_too_many_objects", limit=_MAX_CONTAINERS)
    try:
        values = list(_values(text))
    except json.JSONDecodeError as error:
        cause = "it ends too soon" if error.pos >= len(text.rstrip()) else error.msg.lower()
        if re.search(r",\s*[\]}]$", text[max(error.pos - 100, 0) : error.pos + 1]):
            cause = "a comma has nothing after it"
        raise Invalid(
            "error.json_unreadable",
            line=error.lineno,
            column=error.colno,
            cause=cause.removesuffix(" at").removesuffix(" starting"),
        ) from None
    except RecursionError:
        raise Invalid("error.json_too_deep") from None
    except ValueError:
        raise Invalid("error.json_number_too_long") from None
    return [item for value in values for item in (value if isinstance(value, list) else [value])]


def _values(text: str) -> Iterator[Any]:
    decoder, position = json.JSONDecoder(strict=False), 0
    while (gap := _BETWEEN.match(text, position)) and gap.end() < len(text):
        value, position = decoder.raw_decode(text, gap.end())
        yield value


class Record:
    """Each value can be taken once, so that `rest` is what has no field here."""

    def __init__(self, value: Any, place: str, found: Collector) -> None:
        self._found, self.place = found, place
        found.place = place
        if not isinstance(value, dict):
            raise found.damaged("error.not_json_object")
        self._values: dict[str, Any] = value
        self.unread: list[Extra] = []

    def text(self, key: str) -> str:
        return str(self._take(key, (str, int, float), "text", ""))

    def flag(self, key: str) -> bool:
        return bool(self._take(key, (bool,), "true or false", False))

    def number(self, key: str) -> int:
        return int(self._take(key, (int,), "a whole number", 0))

    def array(self, key: str) -> list[Any]:
        return list(self._take(key, (list,), "an array", []))

    def mapping(self, key: str) -> dict[str, Any]:
        return dict(self._take(key, (dict,), "an object", {}))

    def records(self, key: str, kind: str) -> list["Record"]:
        """An array of objects. `kind` names each in a remark."""
        places = enumerate(self.array(key), 1)
        return [Record(one, f"{self.place}, {kind} {n}", self._found) for n, one in places]

    def words(self, key: str) -> list[str]:
        """An array of names, or the names with commas between."""
        value = self._take(key, (list, str), "an array", [])
        words: list[str] = value.split(",") if isinstance(value, str) else value
        if not all(isinstance(word, str) for word in words):
            raise self._found.damaged("error.value_not_all_text", key=quoted(key))
        return words

    def date(self, key: str, zone: tzinfo | None) -> Due | None:
        written = self.text(key).strip()
        due = iso(written, zone)
        if written and due is None:
            self.unread.append(self._found.unread(key.capitalize(), written))
        return due

    def rest(self, *but: str) -> list[Extra]:
        return self.unread + [
            ((brief(key) or "").capitalize(), self._as_text(value))
            for key, value in self._values.items()
            if key not in but and value not in (None, [], {})
        ]

    def _take(self, key: str, types: tuple[type, ...], kind: str, default: Any) -> Any:
        self._found.place = self.place
        value = self._values.pop(key, None)
        if value is not None and type(value) not in types:
            raise self._found.damaged("error.value_wrong_type", key=quoted(key), kind=kind)
        return default if value is None else value

    def _as_text(self, value: Any) -> str:
        try:
            return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
        except RecursionError:
            raise self._found.damaged("error.nested_too_deeply") from None
