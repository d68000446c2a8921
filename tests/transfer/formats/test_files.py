"""Encodings, damage and size, in every format."""

import random

import pytest

from tasktalk.errors import Invalid
from tasktalk.services.tasks import models
from tests.support.effort import cases
from tests.support.files import SAMPLES, calendar, only, read, titles
from tests.support.noise import mangled


@pytest.mark.parametrize("name", SAMPLES)
def test_the_format_is_told_from_the_content_however_it_was_saved(name):
    clean = read(SAMPLES[name])
    assert clean.format == name
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"):
        for end in ("\n", "\r\n", "\r"):
            assert read(SAMPLES[name].replace("\n", end).encode(encoding)).items == clean.items


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("دودھ اور انڈے لانا", "cp1256"),
        ("Купить молоко и хлеб", "cp1251"),
        ("Größe – “naïve” café", "cp1252"),
    ],
)
def test_a_code_page_is_read_and_named(title, encoding):
    reading = read(f"Task,Done\n{title},no".encode(encoding))
    assert reading.items[0].title == title
    assert encoding in reading.left_out[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b" \n", "empty"),
        (b"PK\x03\x04abc", "damaged"),
        (b"%PDF-1.7", "PDF"),
        (random.Random(1).randbytes(500), "binary"),
        (b"<?xml version='1.0'?><a/>", "XML"),
        (b'Task,Due\nA,\n"B,\nC,', "line 3: a quote is never closed"),
        (b'Task,Due\n"A,\nB,\n"C, D",\n', "line 2: a quote"),
        (b'[\n{"description": "A"},\n{"descr', "line 3"),
        (b'[{"description": "A"}, 7]', "task 2: it is not a JSON object"),
        (b'[{"description": ["A"]}]', "task 1: “description” should be text"),
        (b'{"a": 1}', "not an export"),
        (b"[]", "no tasks"),
        (b'[{"description": "A"},]', "line 1, column 2.*comma"),
        (b"[" * 100_000, "nested too deeply"),
        (b'{"a": ' + b"1" * 10_000 + b"}", "number"),
        (b"BEGIN:VCALENDAR\nBEGIN:VTODO\nSUMMARY:A", "ends inside an entry"),
        (b"BEGIN:VCALENDAR\n" * 100, "ends inside an entry"),
        (b"\n".join(b"# %d" % n for n in range(1001)), "more than 1,000 lists"),
        (b"a\n" * 100_001, "more than 100,000 tasks"),
        (b"a" + b"\n" * 5_000_001, "lines"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_file_that_cannot_be_read_is_refused_with_the_cause(data, cause):
    with pytest.raises(Invalid, match=cause):
        read(data)


def test_damage_that_can_be_read_past_is_named():
    assert "not UTF-8" in read("é\né\né".encode() + b"\xff").left_out[0]
    stray = read(calendar("SUMMARY:A\nstray words"))
    assert "stray words" in stray.items[0].notes
    assert "not understood" in stray.left_out[0]


def test_huge_fields_are_cut_and_named():
    reading = read(f"Task,Notes\n{'a' * 5000},{'b' * 500_000}")
    (item,) = reading.items
    assert (len(item.title), len(item.notes)) == (models.MAX_TITLE_CHARS, models.MAX_NOTES_CHARS)
    assert reading.left_out == [
        "Title cut to 4,000 characters: line 2.",
        "Notes cut to 50,000 characters: line 2.",
    ]


def test_remarks_stay_short_and_printable():
    (remark,) = read("Task,Status\n" + "A,\x1b[2J\n" * 1000).left_out
    assert remark.isprintable()
    assert remark.endswith("and 995 more.")


def test_what_cannot_be_stored_is_replaced():
    assert only('[{"description": "a\\u0000\\ud800"}]').title == "a\ufffd\ufffd"


def test_a_deep_outline():
    assert len(titles("".join(f"{' ' * n}- a\n" for n in range(2000)))) == 2000


@pytest.mark.parametrize("name", SAMPLES)
def test_a_mangled_file_is_refused_or_gives_tasks_that_can_be_stored(name):
    chance = random.Random(name)
    for _ in range(cases(300)):
        try:
            reading = read(mangled(chance, SAMPLES[name]))
        except Invalid:
            continue
        for item in reading.items:
            due = item.due.isoformat() if item.due else None
            fields = models.TaskFields(title=item.title, notes=item.notes, due=due)
            assert fields.title == item.title
            assert item.list_name in (None, *reading.lists)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_code_fence_around_the_file(name):
    assert read(f"```text\n{SAMPLES[name]}\n```\n").items == read(SAMPLES[name]).items


@pytest.mark.parametrize("comment", ["# exported", "// exported"])
def test_a_comment_above_json(comment):
    assert titles(f'{comment}\n{{"description": "A"}}\n{{"description": "B"}}') == ["A", "B"]


@pytest.mark.parametrize(
    "text", ["- [x] Oil the gate\n- [ ] Sweep", "** DONE Oil the gate\n** TODO Sweep"]
)
def test_no_break_spaces_read_like_plain_ones(text):
    items = read(text.replace(" ", "\xa0")).items
    assert [(item.title, item.done) for item in items] == [("Oil the gate", True), ("Sweep", False)]
