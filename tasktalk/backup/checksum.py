"""Computes a backup's checksum, as SQLite notices a broken structure but not a changed letter.

It is kept in the two fields of the file's header that SQLite leaves to applications.
"""

import os
import zlib
from pathlib import Path
from typing import BinaryIO

HEADER_BYTES = 100
WRITE_VERSION, USER_VERSION, APPLICATION_ID = slice(18, 19), slice(60, 64), slice(68, 72)
WAL = b"\x02"
MARK = b"TTbk"
CHUNK_BYTES = 2**20


def stamp(path: Path) -> None:
    with path.open("r+b") as stream:
        header = bytearray(stream.read(HEADER_BYTES))
        header[USER_VERSION], header[APPLICATION_ID] = _of_the_rest(stream), MARK
        stream.seek(0)
        stream.write(header)
        stream.flush()
        os.fsync(stream.fileno())


def is_wrong(path: Path) -> bool:
    """A backup that a server has since used as its database is in WAL mode, and has moved on."""
    with path.open("rb") as stream:
        header = stream.read(HEADER_BYTES)
        is_stamped = header[APPLICATION_ID] == MARK and header[WRITE_VERSION] != WAL
        return is_stamped and header[USER_VERSION] != _of_the_rest(stream)


def _of_the_rest(stream: BinaryIO) -> bytes:
    crc = 0
    while chunk := stream.read(CHUNK_BYTES):
        crc = zlib.crc32(chunk, crc)
    return crc.to_bytes(4)
