"""Turns each sheet of an Excel workbook (xlsx) into CSV text."""

import csv
import io
import warnings
import zipfile
from collections.abc import Iterable
from datetime import date, time

from tasktalk.errors import Invalid, Refusal
from tasktalk.transfer.formats import zipped
from tasktalk.transfer.formats.table import MAX_CELLS


def is_workbook(archive: zipfile.ZipFile) -> bool:
    return "xl/workbook.xml" in archive.namelist()


def sheets(archive: zipfile.ZipFile, data: bytes) -> dict[str, str]:
    """The visible ones that are not empty, by name. A formula gives its last result."""
    import openpyxl  # slow to import, and seldom needed

    zipped.check_size([one for one in archive.infolist() if "/media/" not in one.filename])
    found = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # of styles and such that it passes over
            book = openpyxl.load_workbook(io.BytesIO(data), read_only=True, data_only=True)
            for sheet in book.worksheets:
                if sheet.sheet_state == "visible":
                    sheet.reset_dimensions()
                    found[sheet.title] = _as_csv(sheet.iter_rows(values_only=True))
    except Refusal:
        raise
    except Exception:  # the library raises many kinds for a damaged file
        raise Invalid("error.zip_damaged") from None
    return {name: text for name, text in found.items() if text.strip(',"\n')}


def _as_csv(rows: Iterable[tuple[object, ...]]) -> str:
    text, cells = io.StringIO(), 0
    writer = csv.writer(text, lineterminator="\n")
    for row in rows:
        cells += len(row) + 1
        if cells > MAX_CELLS or text.tell() > zipped.MAX_UNPACKED_BYTES:
            raise Invalid("error.file_too_many_cells", limit=MAX_CELLS)
        writer.writerow(map(_as_text, row))
    return text.getvalue()


def _as_text(value: object) -> str:
    if isinstance(value, date | time):
        return value.isoformat()
    return "" if value is None else str(value)
