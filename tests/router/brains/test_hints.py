"""A message that sounds off-topic can be ours, given the person's tasks and the last turn."""

from tests.support.scripted import outcomes


async def test_the_name_of_a_list_makes_it_a_request(person):
    assert outcomes(await person.say("gimme recipes")) == ["chat.off_topic"]
    await person.has("lentil soup", on="Recipes")
    assert "lentil soup" in (await person.say("gimme recipes")).reply


async def test_the_name_of_a_task_makes_it_a_request_that_asks_first(person):
    assert outcomes(await person.say("delete the photos")) == ["chat.off_topic"]
    await person.has("print the photos")
    reply = await person.say("delete the photos")
    assert (reply.awaiting, reply.wrote) == ("confirmation", False)


async def test_a_question_about_the_world_stays_off_topic(person):
    await person.has("saffron", on="Shopping")
    assert outcomes(await person.say("which country grows the most saffron")) == ["chat.off_topic"]


async def test_a_bare_time_is_for_the_task_that_was_just_added(person):
    await person.say("remind me to file the claim on Friday")
    await person.say("by 4")
    assert (await person.tasks())["file the claim"].due.startswith("2028-06-09T16:00")
    await person.say("what's on my list")
    assert not (await person.say("by 2")).wrote
