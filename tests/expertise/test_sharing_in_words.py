"""Sharing lists by conversation, on the packaged brain."""

import pytest

from tasktalk.services.tasks import lists, undo
from tests.support.household import housemate, share
from tests.support.scripted import outcomes


@pytest.fixture
async def home(app):
    people = [await housemate(app, name) for name in ("Ann", "Bilal", "Sam Khan", "Sam Lee")]
    await people[0].has("milk", on="Shopping")
    return people


async def test_sharing_and_unsharing_are_asked_first_in_each_language_and_undone(home):
    ann, bilal, *_ = home
    for sharing, unsharing, yes, language in (
        ("share my shopping list with Bilal", "stop sharing shopping with Bilal", "yes", "en"),
        (
            "shopping list Bilal ke sath share karo",
            "shopping ki sharing band karo",
            "haan",
            "roman_ur",
        ),
        ("شاپنگ لسٹ Bilal کے ساتھ شیئر کرو", "شاپنگ لسٹ کی شیئرنگ بند کر دو", "ہاں", "ur"),
    ):
        asked = await ann.say(sharing)
        assert (asked.awaiting, asked.language, await bilal.tasks()) == (
            "confirmation",
            language,
            {},
        )
        assert (await ann.say(yes)).wrote
        assert (await ann.say(unsharing)).awaiting == "confirmation"
        assert await bilal.open_titles() == ["milk"]
        await ann.say(yes)
        assert await bilal.lists() == ["To-do"]
    assert outcomes(await ann.say("undo")) == ["sharing.shared"]
    assert await bilal.open_titles() == ["milk"]
    assert outcomes(await ann.say("undo")) == ["sharing.unshared"]
    assert (await bilal.tasks(), await ann.open_titles()) == ({}, ["milk"])


async def test_an_unknown_or_ambiguous_person_gets_a_question_that_names_the_household(home):
    ann, bilal, khan, lee = home
    for name in ("Zed", "Sam"):
        asked = await ann.say(f"share my shopping list with {name}")
        assert asked.awaiting == "detail"
        assert asked.results[-1]["words"] == ["Bilal", "Sam Khan", "Sam Lee"]
    assert (await ann.say("Sam Khan")).awaiting == "confirmation"
    assert (await ann.say("no, Sam Lee")).results[-1]["words"] == ["Sam Lee"]
    await ann.say("yes")
    await ann.say("and Bilal too")
    await ann.say("yes")
    assert [await one.open_titles() for one in (bilal, khan, lee)] == [["milk"], [], ["milk"]]


async def test_a_yes_does_not_share_another_list_that_has_taken_the_name(home):
    ann, bilal, *_ = home
    await ann.say("share my shopping list with Bilal")
    await ann.write(lambda scope: lists.rename(scope, lists.named(scope, "Shopping"), "Old"))
    await ann.has("surprise", on="Shopping")
    assert (await ann.say("yes")).awaiting == "confirmation"
    assert await bilal.tasks() == {}


async def test_what_cannot_be_shared_or_renamed_is_explained(home):
    ann, bilal, *_ = home
    await share(ann, "Shopping", bilal)
    await bilal.has("report", on="Work")
    for person, text, outcome in (
        (ann, "share my to do list with Bilal", "sharing.is_private"),
        (ann, "rename the shopping list to Work", "sharing.name_in_use"),
        (bilal, "share the shopping list with Ann", "sharing.owner_only"),
    ):
        reply = await person.say(text)
        assert (outcomes(reply), reply.wrote) == ([outcome], False)


async def test_a_member_can_only_leave_and_is_told_who_added_what(home):
    ann, bilal, *_ = home
    await share(ann, "Shopping", bilal)
    for text in ("who added the milk?", "milk kis ne add kiya"):
        assert (await bilal.say(text)).results[-1]["words"] == ["Ann"]
    for text in (
        "leave the shopping list",
        "I want to leave the shopping list",
        "remove me from the shopping list",
        "mujhe shopping list se nikal do",
        "delete the shopping list",
    ):
        assert outcomes(await bilal.say(text))[-1] == "sharing.confirm_leave", text
    assert outcomes(await bilal.say("yes")) == ["sharing.left"]
    assert (await bilal.lists(), await ann.open_titles()) == (["To-do"], ["milk"])


async def test_an_open_question_gives_no_way_into_a_list_that_was_taken_away(home):
    ann, bilal, *_ = home
    await share(ann, "Shopping", bilal)
    assert (await bilal.say("delete milk")).awaiting == "confirmation"
    await ann.write(undo.undo_last)
    assert not (await bilal.say("yes")).wrote
    assert outcomes(await bilal.say("is milk on my list?")) == ["task.not_found"]
    assert await ann.open_titles() == ["milk"]
