"""TickTick, Org, Trello, Keep, Vikunja, Obsidian, Outlook, Toodledo, and Todoist's dates."""

from datetime import UTC, date, datetime

import pytest

from tests.support import files
from tests.support.files import KARACHI, only, read, titles

NINE = datetime(2027, 3, 5, 9, tzinfo=UTC)


def by_title(content, filename=""):
    return {item.title: item for item in read(content, filename).items}


def test_ticktick():
    found = by_title(files.TICKTICK.replace('"Soon","N"', '"▪tent\n▫pegs","Y"'))
    cafe, pack, tip = found["Café"], found["Pack"], found["Tip"]
    assert (cafe.priority, cafe.due, cafe.lead_minutes) == ("high", NINE, 15)
    assert (cafe.labels, cafe.done, tip.done, tip.parent) == (["out", "fun"], False, True, cafe)
    assert (pack.priority, pack.due) == ("low", date(2027, 3, 5))
    assert (found["tent"].done, found["pegs"].done, found["pegs"].parent) == (True, False, pack)


def test_org():
    cafe, book, tip = read(files.ORG).items
    assert (cafe.title, cafe.list_name, cafe.priority) == ("Café", "Flat", "high")
    assert (cafe.repeat, cafe.repeat_from, cafe.labels) == ("FREQ=WEEKLY", "done", ["out"])
    assert (cafe.due, cafe.notes) == (NINE.replace(tzinfo=KARACHI), "By the bridge")
    assert (book.parent, book.done, tip.done) == (cafe, True, True)


def test_trello():
    cafe, book, tip = read(files.TRELLO).items
    assert (cafe.list_name, cafe.due, cafe.lead_minutes, cafe.labels) == ("Flat", NINE, 60, ["out"])
    assert (book.parent, book.done, tip.done, cafe.done) == (cafe, True, True, False)


def test_keep():
    found = [(one.title, one.list_name, one.done, one.labels) for one in read(files.KEEP).items]
    assert found == [("Café", "Flat", False, ["out"]), ("Tip", "Flat", True, ["out"])]


def test_vikunja():
    cafe, tip = read(files.VIKUNJA).items
    assert (cafe.notes, cafe.due, cafe.priority) == ("Tea & cake", NINE, "high")
    assert (cafe.repeat, cafe.repeat_from) == ("FREQ=WEEKLY;INTERVAL=2", "done")
    assert (tip.due, tip.done, tip.parent) == (None, True, cafe)


@pytest.mark.parametrize(
    "fields",
    [
        "⏫ 🔁 every week when done 📅 2027-03-05 #out",
        "#out [priority:: high] [repeat:: every week when done] [due:: 2027-03-05]",
    ],
)
def test_obsidians_fields(fields):
    cafe = only(f"- [ ] Café {fields}", "a.md")
    assert (cafe.title, cafe.priority, cafe.due) == ("Café", "high", date(2027, 3, 5))
    assert (cafe.repeat[:11], cafe.repeat_from, cafe.labels) == ("FREQ=WEEKLY", "done", ["out"])


def test_front_matter_and_code_are_no_tasks():
    note = "---\ntags:\n  - daily\n---\n- [ ] Café\n```\n- [ ] sample\n```\n- [ ] Tip\n"
    assert titles(note, "a.md") == ["Café", "Tip"]


@pytest.mark.parametrize(
    ("reminder", "due", "lead"),
    [
        ("True,3/25/2027,7:00:00 PM", datetime(2027, 3, 25, 19, tzinfo=KARACHI), None),
        ("True,3/24/2027,9:00:00 AM", date(2027, 3, 25), 24 * 60),
        ("False,3/25/2027,7:00:00 PM", date(2027, 3, 25), None),
    ],
)
def test_outlooks_reminders_ring(reminder, due, lead):
    header = "Subject,Due Date,Reminder On/Off,Reminder Date,Reminder Time"
    item = only(f"{header}\nCafé,3/25/2027,{reminder}\n")
    assert (item.due, item.lead_minutes) == (due, lead)


def test_toodledos_priorities_rise_with_their_number():
    rows = "".join(f"job {rank},Flat,,,{rank}\n" for rank in (3, 2, 1, 0, -1))
    items = read(f"TASK,FOLDER,CONTEXT,STAR,PRIORITY\n{rows}").items
    assert [item.priority for item in items] == ["high", "high", "medium", None, "low"]


def todoist(phrase):
    header = "TYPE,CONTENT,PRIORITY,INDENT,DATE,DATE_LANG"
    return read(f'{header}\ntask,Café,4,1,"{phrase}",en\n')


@pytest.mark.parametrize(
    ("phrase", "due", "repeat"),
    [
        ("every 3rd friday", "2027-03-19", "FREQ=MONTHLY;BYDAY=3FR"),
        ("every 12", "2027-03-12", "FREQ=MONTHLY;BYMONTHDAY=12"),
        ("every 5, 20", "2027-03-05", "FREQ=MONTHLY;BYMONTHDAY=5,20"),
        ("tomorrow afternoon", "2027-03-02 12:00", None),
        ("every evening", "2027-03-01 19:00", "FREQ=DAILY"),
        ("tom night", "2027-03-02 22:00", None),
        ("14 Feb", "2027-02-14", None),
        ("3 Nov", "2026-11-03", None),
        ("9 May", "2027-05-09", None),
    ],
)
def test_todoists_dates_mean_what_they_do_there(phrase, due, repeat):
    [item] = todoist(phrase).items
    assert (str(item.due)[:16], item.repeat) == (due, repeat)


def test_a_repeat_whose_start_todoist_omits_is_named():
    assert "Café" in " ".join(todoist("every 3 weeks").left_out)
    assert "Café" not in " ".join(todoist("every friday").left_out)
    assert todoist("every! 3 days").items[0].repeat_from == "done"
