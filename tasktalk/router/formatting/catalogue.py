"""One catalogue of templates a language."""

from collections.abc import Mapping

from tasktalk import languages
from tasktalk.expertise.registry import Experts
from tasktalk.protocol import Language


def built_in(language: Language) -> dict[str, str]:
    return languages.load(language, "replies")


class Catalogue:
    def __init__(self, language: Language, style: str, experts: Experts) -> None:
        self._style = style
        self._templates: dict[str, str] = {}
        for expert in experts.values():
            self._templates |= {
                **expert.templates.get("en", {}),
                **expert.templates.get(language, {}),
            }
        self._templates |= built_in(language)

    def template(self, key: str, *, one: bool = False) -> str:
        """The most specific of `key.voice.one`, `key.voice`, `key.one` and `key`."""
        styled = f"{key}.{self._style}"
        variants = (f"{styled}.one", styled, f"{key}.one") if one else (styled,)
        return self._templates[next((name for name in variants if name in self._templates), key)]

    def say(self, key: str, /, **values: object) -> str:
        return self.fill(key, values, one=values.get("count") == 1)

    def fill(self, key: str, values: Mapping[str, object], *, one: bool) -> str:
        return self.template(key, one=one).format_map(values)

    def pick(self, key: str, index: int) -> str:
        """From a template that is a list of words, such as the weekdays."""
        return self.template(key).split(", ")[index]

    def series(self, items: list[str], last_word: str = "and") -> str:
        if len(items) < 2:
            return "".join(items)
        return self.say(f"words.{last_word}", rest=self.commas(items[:-1]), last=items[-1])

    def commas(self, items: list[str]) -> str:
        return self.template("words.comma").join(items)
