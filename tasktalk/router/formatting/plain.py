"""Replies for a notification: as for the eye, but with people's words just as they wrote them."""

from tasktalk.router.formatting.base import Formatter
from tasktalk.router.formatting.text import TextFormatter


class PlainFormatter(TextFormatter):
    def plain(self, text: str) -> str:
        return " ".join(text.split())

    def name(self, text: str) -> str:
        return Formatter.name(self, text)
