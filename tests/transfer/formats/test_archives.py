"""Zip archives and Excel workbooks."""

import io
import json
import random
import zipfile
from contextlib import suppress
from datetime import date, datetime

import openpyxl
import pytest

from tasktalk.errors import Invalid, Refusal, TooLarge
from tasktalk.transfer.formats import zipped
from tests.support import files
from tests.support.files import KARACHI, read, titles


def zip_of(contents):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in contents.items():
            archive.writestr(name, content)
    return data.getvalue()


def workbook_of(hidden=(), **sheets):
    book, data = openpyxl.Workbook(), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_each_file_of_a_todoist_backup_is_a_list(encoding):
    text = files.TODOIST.encode(encoding)
    backup = {"Garden [6X7r].csv": text, "b/Shed [2203].csv": text, "__MACOSX/._Shed.csv": b"\0"}
    reading = read(zip_of(backup))
    assert reading.format == "Todoist CSV"
    assert [item.list_name for item in reading.items] == ["Garden", "Garden", "Shed", "Shed"]


def test_takeout_gives_tasks_and_checklists_and_names_what_it_leaves():
    note = {"title": "Picnic", "isTrashed": False, "listContent": [{"text": "rug"}]}
    takeout = {
        "Takeout/Tasks/Tasks.json": files.GOOGLE,
        "Takeout/Keep/Picnic.json": json.dumps(note),
        "Takeout/Keep/Picnic.html": "<html>",
        "Takeout/Keep/Poem.json": json.dumps({"title": "Poem", "isTrashed": False}),
    }
    reading = read(zip_of(takeout))
    assert {item.title for item in reading.items} == {"Café", "Tip", "rug"}
    assert "Poem" in " ".join(reading.left_out)


def test_a_bad_file_within_is_named():
    with pytest.raises(Invalid, match=r"b\.json"):
        read(zip_of({"a.csv": files.SHEET, "b.json": '{"kind": "tasks#tasks", '}))


def test_limits_are_met_before_anything_is_unpacked(monkeypatch):
    monkeypatch.setattr(zipped, "MAX_FILES", 3)
    monkeypatch.setattr(zipped, "MAX_UNPACKED_BYTES", 1_000)
    assert titles(zip_of({"a.txt": "tea", "photo.jpg": "x" * 2_000})) == ["tea"]
    for contents in ({f"{n}.txt": "tea" for n in range(4)}, {"a.txt": "tea\n" * 300}):
        with pytest.raises(TooLarge):
            read(zip_of(contents))


def test_a_word_document_is_refused_by_name():
    with pytest.raises(Invalid, match="document"):
        read(zip_of({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}))


def test_a_workbook_with_a_title_row_and_gaps_reads_like_a_clean_one():
    header = ["Task", "Due", "Done"]
    rows = [["Sweep", date(2027, 4, 3), True], ["Phone", datetime(2027, 4, 3, 9, 30), False]]
    clean = read(workbook_of(Jobs=[header, *rows])).items
    assert [(item.due, item.done, item.list_name) for item in clean] == [
        (date(2027, 4, 3), True, None),
        (datetime(2027, 4, 3, 9, 30, tzinfo=KARACHI), False, None),
    ]
    untidy = [["Spring jobs"], [], header, rows[0], [], rows[1], [None, None]]
    assert read(workbook_of(Jobs=untidy)).items == clean
    assert read(workbook_of(Jobs=[[None, *row] for row in (header, *rows)])).items == clean


def test_each_visible_sheet_is_a_list():
    rows = [["Title"], ["Sweep"]]
    data = workbook_of(hidden=["Old"], Shed=rows, Old=rows, Loft=rows)
    assert [item.list_name for item in read(data).items] == ["Shed", "Loft"]


def test_a_sheet_of_remarks_beside_a_table_is_named_and_left_out():
    reading = read(workbook_of(About=[["Made for the move"]], Jobs=[["Title"], ["Sweep"]]))
    assert [(item.title, item.list_name) for item in reading.items] == [("Sweep", None)]
    assert "About" in " ".join(reading.left_out)
    assert len(read(workbook_of(Shop=[["rice"], ["dal"]])).items) == 2


def test_a_damaged_archive_is_read_or_refused_but_never_crashes():
    chance, outcomes = random.Random(3), set()
    for whole in (zip_of({"a.csv": files.SHEET}), workbook_of(Jobs=[["Title"], ["Sweep"]])):
        for _ in range(150):
            data = bytearray(whole)
            data[chance.randrange(4, len(data))] = chance.randrange(256)
            with suppress(Refusal):
                outcomes.add(read(bytes(data)).format)
    assert {"CSV", "Excel"} <= outcomes
