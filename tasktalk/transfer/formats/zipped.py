"""Opens a zip archive within limits, and picks out the files that may hold tasks."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath

from tasktalk.errors import Invalid, TooLarge
from tasktalk.transfer.formats.collector import Collector

MAX_FILES = 50_000
MAX_UNPACKED_BYTES = 100 * 10**6
"""Of the files that are read. Pictures and other attachments are never unpacked."""

_READABLE = (".csv", ".tsv", ".json", ".ics", ".txt", ".md", ".org")
_IN_TAKEOUT = re.compile(r"(?i)(^|/)takeout/")
_DOCUMENTS = ("mimetype", "[Content_Types].xml")


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


@contextmanager
def opened(data: bytes) -> Iterator[zipfile.ZipFile]:
    if data.count(b"PK\x01\x02") > MAX_FILES:  # which begins each entry of its directory
        raise TooLarge("error.zip_too_many_files", limit=MAX_FILES)
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            if any(one.flag_bits & 1 for one in archive.infolist()):
                raise Invalid("error.zip_encrypted")
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError):
        raise Invalid("error.zip_damaged") from None


def check_size(files: list[zipfile.ZipInfo]) -> None:
    """The library never unpacks more than an entry declares."""
    if sum(one.file_size for one in files) > MAX_UNPACKED_BYTES:
        raise TooLarge("error.zip_too_large", limit=MAX_UNPACKED_BYTES // 10**6)
    if any(one.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for one in files):
        raise Invalid("error.zip_damaged")


def files_of(archive: zipfile.ZipFile, found: Collector) -> Iterator[tuple[str, bytes]]:
    """Each one's name without its folder, and its content."""
    if any(name in _DOCUMENTS for name in archive.namelist()):
        raise Invalid("error.file_is_document")
    names = {PurePosixPath(name).name for name in archive.namelist()}
    is_vikunja, wanted = {"data.json", "VERSION"} <= names, []
    for one in archive.infolist():
        path = PurePosixPath(one.filename.replace("\\", "/"))
        if one.is_dir() or any(part.startswith((".", "__MACOSX")) for part in path.parts):
            continue
        if is_vikunja or _IN_TAKEOUT.search(str(path)):  # the rest is their bookkeeping
            is_data = path.name == "data.json" if is_vikunja else path.suffix == ".json"
            wanted += [one] if is_data else []
        elif path.suffix.lower() in _READABLE:
            wanted.append(one)
        else:
            found.place = "the file"
            found.remark("Left out for being of a kind that is not read", path.name)
    check_size(wanted)
    for one in wanted:
        yield PurePosixPath(one.filename.replace("\\", "/")).name, archive.read(one)
