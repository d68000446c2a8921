"""Spreadsheets, as people keep them."""

from datetime import UTC, date, datetime

import pytest

from tasktalk.errors import Invalid
from tasktalk.transfer.records import AmbiguousDates
from tests.support.files import KARACHI, SHEET, only, read, titles

DAY = date(2027, 3, 25)
AFTERNOON = datetime(2027, 3, 25, 14, 30, tzinfo=KARACHI)


def cell(column, value):
    return only(f'Task,{column}\nA,"{value}"')


def test_a_clean_sheet():
    cafe, rent = read(SHEET).items
    assert (cafe.title, cafe.list_name, cafe.due) == ("Café with Zoë", "Friends", DAY)
    assert (cafe.priority, cafe.done, rent.priority, rent.done) == ("low", True, "high", False)
    assert rent.notes == "By transfer, not cash"


@pytest.mark.parametrize(
    "text",
    [
        *(SHEET.replace(",", mark).replace(f"r{mark} not", "r, not") for mark in ";\t|"),
        "sep=,\n" + SHEET,
        "Tasks,,,,,\nPrinted in March\n\n" + SHEET,
        SHEET.replace("Title,List,Due date", " TITLE , list,DUE_DATE"),
        SHEET.replace("\n", "\n,,,,,\n\n"),
        SHEET.replace("\n", ",,\n"),
        SHEET.replace("\nPay", f"\n{SHEET.splitlines()[0]}\nPay"),
    ],
)
def test_an_untidy_sheet_reads_like_the_clean_one(text):
    assert read(text).items == read(SHEET).items


@pytest.mark.parametrize(
    ("written", "due"),
    [
        ("25/03/2027", DAY),
        ("3/25/27", DAY),
        ("25.3.2027", DAY),
        ("25-Mar-27", DAY),
        ("2027/3/25", DAY),
        ("20270325", DAY),
        ("46471", DAY),
        ("Thursday, March 25th, 2027", DAY),
        ("2027-03-25 00:00:00", DAY),
        ("3/25/2027 2:30 PM", AFTERNOON),
        ("25 Mar 2027 at 14:30", AFTERNOON),
        ("2027-03-25 09:30:00 UTC", AFTERNOON.astimezone(UTC)),
        ("04/04/2027", date(2027, 4, 4)),
        ("tomorrow", date(2027, 3, 2)),
        ("N/A", None),
    ],
)
def test_dates(written, due):
    item = cell("Due", written)
    assert (item.due, item.notes) == (due, None)


@pytest.mark.parametrize(
    ("column", "value"),
    [
        ("Due", "31/02/2027"),
        ("Due", "2027-13-01"),
        ("Due", "5"),
        ("Due", "when Sam is back"),
        ("Status", "maybe"),
        ("Priority", "5"),
        ("Repeat", "now and then"),
        ("Cost", "12"),
    ],
)
def test_what_is_not_understood_is_kept_and_named(column, value):
    reading = read(f"Task,{column}\nA,{value}")
    (item,) = reading.items
    assert (item.due, item.done, item.priority) == (None, False, None)
    assert value in item.notes
    assert "in the notes" in reading.left_out[0]


def test_a_date_that_reads_both_ways_needs_settling():
    text = "Task,Due\nA,03/04/2027\n"
    with pytest.raises(AmbiguousDates, match=r"“03/04/2027” at line 2.*Say which"):
        read(text)
    assert only(text, date_order="dmy").due == date(2027, 4, 3)
    assert only(text, date_order="mdy").due == date(2027, 3, 4)
    assert read(text + "B,25/04/2027").items[0].due == date(2027, 4, 3)
    assert read(text + "B,04/25/2027").items[0].due == date(2027, 3, 4)
    for unsettled in ("B,25/04/2027\nC,04/25/2027", "Open 24/7,", "B,every week from 05/06"):
        with pytest.raises(AmbiguousDates):
            read(text + unsettled)


def test_other_columns():
    item = only("Subject,Date,Time,Repeat,Completed\nA,2027-03-25,2:30 pm,weekly,2027-02-28")
    assert (item.due, item.repeat, item.done) == (AFTERNOON, "FREQ=WEEKLY", True)


def test_other_shapes():
    assert titles("Task\neggs, large\nmilk", "a.csv") == ["eggs, large", "milk"]
    assert titles("eggs\nmilk", "a.csv") == ["eggs", "milk"]
    assert titles("| Task | Due |\n|---|---|\n| eggs | |") == ["eggs"]


def test_rows_that_are_left_out_are_named():
    above, untitled = read("My jobs\nTask,Notes\nA,\n,orphan").left_out
    assert "line 1 “My jobs”" in above
    assert "line 4 “orphan”" in untitled


def test_a_table_without_titles_is_refused():
    with pytest.raises(Invalid, match=r"No column of titles.*“Cost”"):
        read("Cost,Size\n1,2\n", "a.csv")


@pytest.mark.parametrize(
    "written", ["HIGH", "High.", "ｈｉｇｈ", "High priority", "1.0", "１", "1E+00"]
)
def test_a_keyword_however_it_is_typed(written):
    assert cell("Priority", written).priority == "high"


def test_a_row_of_totals_is_no_task():
    reading = read("Task,Cost\nTotal,3\nPaint,4\nTotal,7.00")
    assert [item.title for item in reading.items] == ["Total", "Paint"]
    assert "row of totals: line 4" in reading.left_out[0]


def test_spellings_of_a_list_are_one_list():
    reading = read("Task,List\nA,Café\nB,CAFÉ\nC,Cafe\u0301\nD,Café list\nE,Ｃａｆé")
    assert {item.list_name for item in reading.items} == {*reading.lists} == {"Café"}


def test_hard_spaces_and_colour_codes_are_tidied():
    assert titles("Task,Done\n\x1b[32mPay\xa0rent\x1b[0m,no") == ["Pay rent"]
