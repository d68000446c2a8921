"""POST tasks/parse."""

import pytest

from tests.support.api import client_for

NOW = {"sent_at": "2027-03-03T10:00:00Z", "timezone": "UTC"}  # a Wednesday


@pytest.fixture
async def api(app):
    async with await client_for(app) as api:
        yield api


async def parsed(api, text, **more):
    return (await api.post("tasks/parse", json={"text": text, **NOW, **more})).json()["fields"]


async def test_a_date_is_taken_and_the_words_beside_it_are_left(api):
    for text, (title, due) in {
        "vet tomorrow at 3pm": ("vet", "2027-03-04T15:00:00+00:00"),
        "cake tomorrow for the party": ("cake for the party", "2027-03-04"),
        "send Tariq 600 by the 12th": ("send Tariq 600", "2027-03-12"),
        "book club dinner Friday": ("book club dinner", "2027-03-05"),
        "kal 2 shirts dhoni hain": ("2 shirts dhoni hain", "2027-03-04"),
        "امی کو کل فون کرنا": ("امی کو فون کرنا", "2027-03-04"),
    }.items():
        assert await parsed(api, text) == {"title": title, "due": due}


async def test_words_that_only_look_like_a_date_or_a_mark_stay(api):
    for text in (
        "sun cream",
        "Sunday roast",
        "1/2 cup of sugar",
        "run 30 minutes",
        "type up the notes from Friday",
        "read tomorrow's agenda",
        "tomorrow",
        "@home",
        "mail sam@example.org +44 1234 #3",
    ):
        assert await parsed(api, text) == {"title": text}


async def test_marks_are_read_and_kept_words_are_not(api):
    trip = (await api.post("lists", json={"name": "Summer trip"})).json()["id"]
    text = "pills every 3 days after I do it p2 @health #summer trip"
    fields = await parsed(api, text)
    assert (fields["repeat"], fields["repeat_from"]) == ("FREQ=DAILY;INTERVAL=3", "done")
    assert (fields["priority"], fields["labels"], fields["list_id"]) == ("medium", ["health"], trip)
    assert (await api.post("tasks", json=fields)).json()["title"] == "pills"
    kept = await parsed(api, "gate p2 on Friday", kept=["on Friday"])
    assert kept == {"title": "gate on Friday", "priority": "medium"}


async def test_a_member_is_read_only_where_they_can_see_the_task(api, app):
    await app.accounts.issue_token("sam")
    assert await parsed(api, "bins @Sam") == {"title": "bins @Sam"}
    private, shared = [(await api.post("lists", json={"name": one})).json()["id"] for one in "AB"]
    await api.put(f"lists/{shared}/members/sam")
    assert await parsed(api, "bins +Sam") == {"title": "bins", "assignee": "sam", "list_id": shared}
    assert await parsed(api, "gift +Sam", list_id=private) == {"title": "gift +Sam"}
