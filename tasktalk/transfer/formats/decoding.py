"""Turns a file's bytes into text with plain line ends."""

import codecs
import re
from collections.abc import Iterator

from tasktalk.errors import Invalid
from tasktalk.transfer.formats.collector import Collector

_SAMPLE = 64_000
_MAX_LINES = 5_000_000
_SAVE_AS_CSV = "Save the sheet as CSV, and import that."
_NOT_TEXT = {
    b"PK\x03\x04": f"a zip archive or a workbook (xlsx, ods). Unpack an archive. {_SAVE_AS_CSV}",
    b"\xd0\xcf\x11\xe0": f"an Office document (xls, doc). {_SAVE_AS_CSV}",
    b"\x1f\x8b": "compressed with gzip. Unpack it first.",
    b"%PDF-": "a PDF. Copy its tasks, and paste them as a list.",
    b"{\\rtf": "rich text. Save it as plain text.",
    b"SQLite format 3": "a database. Export the tasks from the program that made it.",
}
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
_OTHER_SCRIPTS = ["cp1256", "cp1251", "cp1253", "cp1255", "cp874", "cp932", "gbk", "cp949", "cp950"]
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f]")


def decode(data: bytes, found: Collector) -> str:
    for start, what in _NOT_TEXT.items():
        if data.startswith(start):
            raise Invalid(f"The file is {what}")
    if b"BEGIN:VCALENDAR" in data[:100]:  # Its lines may be folded in the middle of a letter.
        data = re.sub(rb"(?<=[\x80-\xff])\r?\n[ \t](?=[\x80-\xbf])", b"", data)
    encoding = _wide_or_marked(data) or _narrow(data, found)
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        line = data[: error.start].decode(encoding, "replace").count("\n") + 1
        raise Invalid(
            f"The file can't be read at line {line}: it is damaged, or not all in "
            f"{encoding.upper()}. Save it again as UTF-8."
        ) from None
    # DOS programs end a file with Ctrl-Z.
    text = text.lstrip("\ufeff").removesuffix("\x1a").replace("\r\r\n", "\n")
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    if "\x00" in text:
        line = text.count("\n", 0, text.index("\x00")) + 1
        raise Invalid(f"The file is binary or damaged: line {line} has a NUL byte.")
    if text.count("\n") > _MAX_LINES:
        raise Invalid(f"The file has more than {_MAX_LINES:,} lines.")
    return _unfenced(text)


def _unfenced(text: str) -> str:
    """What is copied from a chat often comes inside a Markdown code fence."""
    opening = re.match(r"\s*```\w*(?=\n)", text)
    if opening and text.rstrip().endswith("\n```"):
        return text[opening.end() :].rstrip().removesuffix("```")
    return text


def lines_of(text: str) -> Iterator[tuple[int, str]]:
    """The lines that are not empty, with their numbers."""
    number, counted = 1, 0
    for line in re.finditer(".+", text):
        number += text.count("\n", counted, line.start())
        counted = line.end()
        if not line[0].isspace():
            yield number, line[0]


def _wide_or_marked(data: bytes) -> str | None:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    # Without a mark, UTF-16 shows in the zero byte of each space, digit and Latin letter.
    even, odd = data[:_SAMPLE:2].count(0), data[1:_SAMPLE:2].count(0)
    if max(even, odd) > max(4 * min(even, odd), min(len(data), _SAMPLE) / 20):
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _narrow(data: bytes, found: Collector) -> str:
    text = data.decode("utf-8", "replace")
    broken = text.count("\ufffd") - data.count("\ufffd".encode())
    if not broken:
        return "utf-8"
    if len(_CONTROL.findall(text[:_SAMPLE])) > 1 + min(len(text), _SAMPLE) / 100:
        raise Invalid("The file is binary, not text. Export the tasks as CSV, JSON or iCalendar.")
    if len(text) - len(text.encode("ascii", "ignore")) >= 2 * broken:
        return "utf-8"  # Mostly sound, so the rest is damage.
    encoding = _code_page(data)
    found.remark(
        f"The file is not UTF-8, and was read as {encoding}. "
        "If letters look wrong, save it as UTF-8 and import that instead"
    )
    return encoding


def _code_page(data: bytes) -> str:
    """Accents stand among plain letters, while other scripts come in whole words."""
    first = re.search(rb"[\x80-\xff]", data)
    sample = data[first.start() if first else 0 :][:_SAMPLE]
    runs = re.findall(rb"[\x80-\xff]+", sample)
    words = [run for run in runs if len(run) > 2]
    if 2 * sum(map(len, words)) <= sum(map(len, runs)):
        # Where an old Mac has its small accented letters, Windows has signs or nothing.
        is_mac = re.search(rb"[\x81\x8d\x8f\x90\x9d]|[a-z][\x86-\x8a\x8e\x9f][a-z]", sample)
        return "mac-roman" if is_mac else "cp1252"
    from charset_normalizer import from_bytes

    best = from_bytes(b" ".join(runs), cp_isolation=_OTHER_SCRIPTS).best()
    if best is None:
        raise Invalid("The file's encoding can't be told. Save it again as UTF-8.")
    return best.encoding
