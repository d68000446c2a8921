"""A folder for each language, with its replies, its errors and the words that rules look for."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any, Literal, get_args

Language = Literal["en", "ur", "roman_ur"]
LANGUAGES: tuple[Language, ...] = get_args(Language)


@cache
def load(language: Language, name: str) -> dict[str, str]:
    """One file's entries. A key inside a section is `section.key`."""
    text = (files(__name__) / language / f"{name}.toml").read_text(encoding="utf-8")
    return dict(_flat(tomllib.loads(text)))


def spellings(key: str) -> str:
    """An entry of `words.toml`, from all the languages together."""
    found = [entry for one in LANGUAGES if (entry := load(one, "words").get(key))]
    if not found:
        raise KeyError(key)
    return ", ".join(found)


def phrases(key: str) -> list[str]:
    """For an entry whose parts have commas between them."""
    return [" ".join(phrase.split()) for phrase in spellings(key).split(",")]


def any_of(key: str) -> str:
    """For an entry whose parts are regular expressions: one that matches any of them."""
    return f"(?:{'|'.join(phrases(key))})"


def _flat(table: dict[str, Any], prefix: str = "") -> list[tuple[str, str]]:
    return [
        pair
        for key, value in table.items()
        for pair in (
            _flat(value, f"{prefix}{key}.") if isinstance(value, dict) else [(prefix + key, value)]
        )
    ]
