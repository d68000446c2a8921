"""Refusals: the errors whose message is fit to show to the person who caused them."""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from tasktalk import languages
from tasktalk.languages import Language

MAX_FAULTS_TOLD = 5


class Refusal(Exception):  # noqa: N818
    """Takes a key of `errors.toml` with the values for its blanks, or else a finished sentence."""

    status = 400

    def __init__(self, key: str = "", /, *more: object, **values: object) -> None:
        super().__init__(key, *more)
        self.key, self.values = key, values

    def __str__(self) -> str:
        return self.worded("en")

    def worded(self, language: Language) -> str:
        """A value that is itself a refusal, or a list of them, is worded in the same language."""
        template = languages.load(language, "errors").get(str(self.key))
        if template is None:
            return super().__str__()
        return template.format_map(
            {name: _worded(one, language) for name, one in self.values.items()}
        )


class Unauthenticated(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class Invalid(Refusal):
    status = 422


class BadValue(Invalid, ValueError):  # noqa: N818
    """What is wrong with one field. Pydantic catches it, and `invalid_fields` names the field."""


class TooFast(Refusal):
    status = 429

    def __init__(self, key: str, /, retry_after_secs: int, **values: object) -> None:
        super().__init__(key, **values)
        self.retry_after_secs = retry_after_secs


class Unavailable(Refusal):
    status = 503


def invalid_fields(faults: Iterable[Mapping[str, Any]], skipped_places: int = 0) -> Invalid:
    """Words Pydantic's errors, without the input: that may be huge, secret or unencodable."""
    named = []
    for fault in islice(faults, MAX_FAULTS_TOLD):
        place = ".".join(map(str, fault["loc"][skipped_places:] or fault["loc"]))
        field = place.encode(errors="replace").decode()
        named.append(Invalid("error.in_field", field=field, cause=_cause(fault)))
    return Invalid("error.several", causes=named)


def _cause(fault: Mapping[str, Any]) -> Refusal:
    given, kind = fault.get("ctx", {}), fault["type"]
    if isinstance(given.get("error"), Refusal):
        return Refusal(given["error"].key, **given["error"].values)
    if kind == "string_too_short":
        kind = "empty"
    is_known = f"field.{kind}" in languages.load("en", "errors")
    return Invalid(f"field.{kind}" if is_known else "field.malformed", **given)


def _worded(value: object, language: Language) -> object:
    if isinstance(value, list):
        return "; ".join(str(_worded(one, language)) for one in value)
    return value.worded(language) if isinstance(value, Refusal) else value
