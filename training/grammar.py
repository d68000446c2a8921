"""Generate sentences and span values from the templates and word lists in vocabulary/.

`== name` opens a rule, whose alternatives are parted by line breaks or `; `. In an alternative,
`<name>` or `<language.name>` stands for a rule, and `{a/b/}` for one of a few words or none.
"""

import re
from pathlib import Path
from random import Random

from tasktalk.router.brains.embedded.labels import Language
from training import markup
from training.markup import Sentence

FOLDER = Path(__file__).parent / "vocabulary"

_RULE = re.compile(r"<([\w.]+)>")
_CHOICE = re.compile(r"\{([^{}]*)\}")


class Grammar:
    def __init__(self, random: Random) -> None:
        self._random = random
        self._rules: dict[str, list[str]] = {}
        for path in sorted(FOLDER.glob("*.txt")):
            language, alternatives = markup.language_of(path), []
            for _, line in markup.numbered_lines(path):
                if line.startswith("== "):
                    alternatives = self._rules.setdefault(f"{language}.{line[3:]}", [])
                else:
                    alternatives += line.split("; ")

    def has(self, language: Language, rule: str) -> bool:
        return f"{language}.{rule}" in self._rules

    def words(self) -> list[str]:
        """All the text that the rules can produce, for choosing the model's pieces."""
        return [re.sub(r"[{}/]", " ", line) for rule in self._rules.values() for line in rule]

    def expand(self, language: str, rule: str) -> str:
        if "." in rule:
            language, rule = rule.split(".")
        text, changes = self._random.choice(self._rules[f"{language}.{rule}"]), 1
        while changes:
            text, changes = _CHOICE.subn(lambda m: self._random.choice(m[1].split("/")), text)
        return " ".join(_RULE.sub(lambda m: self.expand(language, m[1]), text).split())

    def sentence(self, language: Language) -> Sentence:
        # An empty choice at a span's end leaves a space behind.
        line = self.expand(language, "sentence").replace(" ]", "]")
        return markup.parse(line, language, "templates")
