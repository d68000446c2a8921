"""The page's own labels."""

import json
import re

from tasktalk.web.public import STATIC

BLANK = re.compile(r"\$\{(?:[^{}]|\{[^{}]*\})*\}")
TEMPLATE = re.compile(rf"(?<![\w`])t`((?:{BLANK.pattern}|[^`])*)`")


def labels_in_scripts():
    for script in STATIC.rglob("*.js"):
        code = re.sub(r"(?m)^\s*(//|/?\*).*", "", script.read_text("utf-8"))
        for template in TEMPLATE.findall(code):
            first, *rest = BLANK.split(template)
            text = first + "".join(f"{{{at}}}{part}" for at, part in enumerate(rest))
            yield re.sub(r"\s+", " ", text)


def test_every_label_is_in_urdu_with_the_same_blanks():
    urdu = json.loads((STATIC / "labels/ur.json").read_text("utf-8"))
    assert set(urdu) == set(labels_in_scripts())
    for english, translated in urdu.items():
        assert set(re.findall(r"\{\d\}", english)) == set(re.findall(r"\{\d\}", translated))
