"""The text formatter's Markdown as messages. Bold goes beside the text, so none needs escaping."""

import re
from collections.abc import Iterator
from itertools import groupby

from telegram import MessageEntity

from tasktalk.channels.telegram.wire import Text

MAX_UNITS = 4_096

Letter = tuple[str, bool]
"""A character, and whether it is bold."""

_TABLE_HEAD = re.compile(r"^\| .* \|\n\|(?: --- \|)+\n", re.MULTILINE)
_TABLE_ROW = re.compile(r"^\| (.*) \|$", re.MULTILINE)
_PIECE = re.compile(r"\*\*|\\?.", re.DOTALL)


def messages(markdown: str) -> Iterator[Text]:
    letters, start = list(_letters(_without_blocks(markdown))), 0
    while start < len(letters):
        end = start + _length_of_first(letters[start : start + MAX_UNITS + 1])
        message, start = _message(letters[start:end]), end
        if message.text.strip():
            yield message


def _without_blocks(markdown: str) -> str:
    """Telegram has neither tables nor check boxes."""
    markdown = _TABLE_ROW.sub(_bullet, _TABLE_HEAD.sub("", markdown))
    return re.sub(r"(?m)^- \[x\] ", "☑ ", re.sub(r"(?m)^- \[ \] ", "☐ ", markdown))


def _bullet(row: re.Match[str]) -> str:
    return f"• {' · '.join(filter(None, row[1].split(' | ')))}"


def _letters(markdown: str) -> Iterator[Letter]:
    is_bold = False
    for piece in _PIECE.findall(markdown):
        if piece == "**":
            is_bold = not is_bold
        else:
            yield piece[-1], is_bold


def _length_of_first(letters: list[Letter]) -> int:
    """What does not fit is cut after a line, else after a word, else anywhere."""
    text = "".join(char for char, _ in letters)
    fits = text.encode("utf-16-le")[: 2 * MAX_UNITS].decode("utf-16-le", "ignore")
    if fits == text:
        return len(text)
    return fits.rfind("\n") + 1 or fits.rfind(" ") + 1 or len(fits)


def _message(letters: list[Letter]) -> Text:
    text, bold = "", []
    for is_bold, run in groupby(letters, key=lambda letter: letter[1]):
        words = "".join(char for char, _ in run)
        if is_bold:
            bold.append(MessageEntity(MessageEntity.BOLD, _units(text), _units(words)))
        text += words
    return Text(text, tuple(bold))


def _units(text: str) -> int:
    return len(text.encode("utf-16-le")) // 2
