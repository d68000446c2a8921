"""Turns a file's bytes into text with plain line ends."""

import codecs
import re
from collections.abc import Iterator

import chardet

from tasktalk.errors import Invalid
from tasktalk.transfer.formats.collector import Collector

_MAX_LINES = 5_000_000
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "office",
    b"\x1f\x8b": "gzip",
    b"%PDF-": "pdf",
    b"{\\rtf": "rich_text",
    b"SQLite format 3": "database",
}
_ENCODINGS = [
    *("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "gb18030"),
    *(f"cp{page}" for page in (1252, 1256, 1251, 1253, 1255, 874, 932, 949, 950)),
]


def decode(data: bytes, found: Collector) -> str:
    for start, kind in _OTHER_FORMATS.items():
        if data.startswith(start):
            raise Invalid(f"error.file_is_{kind}")
    guess = chardet.detect(data, max_bytes=len(data) + 1, include_encodings=_ENCODINGS)
    text = data.decode(encoding := guess["encoding"] or "utf-8", "replace")
    if "\x00" in text or ("\ufffd" in text and guess["encoding"] is None):
        raise Invalid("error.file_is_binary")
    if not encoding.lower().startswith("utf") and not data.isascii():
        found.remark(
            f"The file is not UTF-8, and was read as {codecs.lookup(encoding).name}. "
            "If letters look wrong, save it as UTF-8 and import that instead"
        )
    # DOS programs end a file with Ctrl-Z.
    text = re.sub(r"\r\r?\n|\r", "\n", text.lstrip("\ufeff").removesuffix("\x1a"))
    if text.count("\n") > _MAX_LINES:
        raise Invalid("error.file_too_many_lines", limit=_MAX_LINES)
    return _unfenced(text)


def _unfenced(text: str) -> str:
    """What is copied from a chat often comes inside a Markdown code fence."""
    opening = re.match(r"\s*```\w*(?=\n)", text)
    if opening and text.rstrip().endswith("\n```"):
        return text[opening.end() :].rstrip().removesuffix("```")
    return text


def with_plain_spaces(text: str) -> str:
    """What is copied from a web page may have no-break spaces, even inside its markup."""
    return text.replace("\xa0", " ")


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, with their numbers."""
    number, counted = 1, 0
    for line in re.finditer(".+", text):
        number += text.count("\n", counted, line.start())
        counted = line.end()
        if not line[0].isspace():
            yield number, line[0]
