"""The packaged brain, on the rules of wording that only a brain can keep."""

import pytest


async def test_adding_keeps_the_persons_words(person):
    await person.say("remind me to call Aunt Zara tomorrow at 5pm")
    await person.say("we're out of rice")
    await person.say("add milk and eggs to my shopping list")
    found = {title: (task.list, task.due) for title, task in (await person.tasks()).items()}
    shopping = dict.fromkeys(["rice", "milk", "eggs"], ("Shopping", None))
    assert found == {"call Aunt Zara": ("To-do", "2028-06-08T17:00:00+01:00"), **shopping}


@pytest.mark.parametrize(
    "text", ["milk is done", "I finished milk", "I bought milk", "tick off milk", "cross off milk"]
)
async def test_words_that_complete(person, text):
    await person.has("milk")
    await person.say(text)
    assert (await person.tasks())["milk"].done


@pytest.mark.parametrize(
    "text",
    [
        "remove milk",
        "delete milk",
        "cancel the milk reminder",
        "clear my list",
        "take milk off my list",
    ],
)
async def test_words_that_delete(person, text):
    await person.has("milk")
    assert (await person.say(text)).awaiting == "confirmation"
    await person.say("yes")
    assert await person.tasks() == {}


async def test_questions_small_talk_and_negations_write_nothing(person):
    await person.has("milk")
    for text in ("is milk on my list?", "hello", "don't add eggs", "book a flight to Lahore"):
        assert not (await person.say(text)).wrote, text


async def test_the_reply_is_in_the_language_of_the_message(person):
    texts = ("میری فہرست میں کیا ہے", "ok", "2", "what is on my list")
    assert [(await person.say(text)).language for text in texts] == ["ur", "ur", "ur", "en"]
