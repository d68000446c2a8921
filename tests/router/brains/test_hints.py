"""A message that sounds off-topic is ours if it names one of the person's tasks or lists."""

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
