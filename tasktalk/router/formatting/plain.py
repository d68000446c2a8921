"""Replies for a notification: as for the eye, but with no Markdown."""

import re

from tasktalk.router.formatting.catalogue import Catalogue
from tasktalk.router.formatting.text import TextFormatter

_ESCAPE_OR_BOLD = re.compile(r"\\(.)|\*\*")


class PlainFormatter(TextFormatter):
    def join(self, statements: list[str], questions: list[str], words: Catalogue) -> str:
        markdown = super().join(statements, questions, words)
        return _ESCAPE_OR_BOLD.sub(r"\1", markdown.replace("- [ ] ", "• "))
