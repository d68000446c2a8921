"""Experts that the embedded brain knows only by their example sentences."""

from typing import ClassVar, Literal

import pytest

from tasktalk.app import App
from tasktalk.expertise.base import Request, Result, Words
from tasktalk.expertise.turn import Expert
from tasktalk.services.text.embeddings import Encoder
from tasktalk.settings import Settings
from tests.support.fake_llms import FakeOpenAI, calling
from tests.support.person import Person


class About(Result):
    subject: str = ""


class TimerRequest(Request):
    length: Words = ""


class Timer(Expert[TimerRequest]):
    name = "timer"
    description = "Sets a kitchen timer."
    request_model = TimerRequest
    examples = ("set a timer for [length ten minutes]", "[length دس منٹ] کا ٹائمر لگا دو")
    templates: ClassVar = {
        "en": {"timer.set": "Timer set: {subject}.", "timer.ask": "For how long?"},
        "ur": {"timer.set": "ٹائمر لگ گیا: {subject}"},
    }

    def act(self, request, turn):
        if not request.length:
            turn.need("length", About(outcome="timer.ask"))
        turn.tell(About(outcome="timer.set", subject=request.length))


class RecipeRequest(Request):
    action: Literal["save", "forget"]
    dish: Words


class Recipes(Expert[RecipeRequest]):
    name = "recipes"
    description = "Keeps a recipe book."
    request_model = RecipeRequest
    examples = (
        "save: please save a recipe for [dish lentil soup]",
        "forget: forget my recipe for [dish pancakes]",
    )
    templates: ClassVar = {
        "en": {
            "recipes.save": "Saved {subject}.",
            "recipes.forget": "Forgot {subject}.",
            "recipes.confirm": "Are you sure about {subject}?",
        }
    }

    def destroys(self, request):
        return request.action == "forget"

    def confirmation(self, request):
        return About(outcome="recipes.confirm", subject=request.dish)

    def act(self, request, turn):
        turn.tell(About(outcome=f"recipes.{request.action}", subject=request.dish))


@pytest.fixture
async def app(tmp_path):
    async with App(Settings(data_dir=tmp_path), experts=[Timer(), Recipes()]) as app:
        yield app


@pytest.fixture(scope="module")
def encode():
    encoder = Encoder()
    encoder.load()
    assert encoder.encode
    return encoder.encode


async def replies_to(app, *messages):
    return [(await (await Person.join(app)).say(message)).reply for message in messages]


async def test_the_same_wording_takes_other_arguments(app):
    assert await replies_to(
        app,
        "Set a timer for 45 seconds.",
        "could you set a timer for half an hour, please",
        "Save a recipe for Nani's biryani",
        "save a recipe for mac and cheese",
    ) == [
        "Timer set: 45 seconds.",
        "Timer set: half an hour.",
        "Saved Nani's biryani.",
        "Saved mac and cheese.",
    ]


async def test_a_reply_is_in_the_language_of_the_message(person):
    assert (await person.say("پانچ منٹ کا ٹائمر لگا دو")).reply == "ٹائمر لگ گیا: پانچ منٹ"


@pytest.mark.parametrize(
    ("message", "reply"),
    [
        ("I want a timer set for 3 minutes", "Timer set: 3 minutes."),
        ("start a ten minute timer", "Timer set: ten minute."),
        ("put a timer on for an hour", "Timer set: an hour."),
        ("store my pesto recipe", "Saved pesto."),
        ("erase the recipe for flatbread", "Forgot flatbread."),
    ],
)
async def test_a_paraphrase_may_have_another_verb_or_order(person, message, reply):
    assert (await person.say(message)).awaiting == "confirmation"
    assert (await person.say("yes")).reply == reply


async def test_a_paraphrase_in_other_words_needs_the_encoder(app, encode):
    message, question = "begin a timer for 20 minutes", "Shall I ask timer to do this: 20 minutes?"
    assert await replies_to(app, message) != [question]
    app.encoder.encode = encode
    assert await replies_to(app, message) == [question]


async def test_two_new_experts_share_one_reply(person):
    reply = await person.say("save a recipe for mac and cheese and set a timer for 5 minutes")
    assert [result["subject"] for result in reply.results] == ["mac and cheese", "5 minutes"]


async def test_a_paraphrase_is_marked_unsure(person):
    reply = await person.say("my recipe needs saving for cream of tomato")
    assert (reply.reply, reply.awaiting) == ("Are you sure about cream of tomato?", "confirmation")


async def test_a_missing_argument_is_asked_for(person):
    assert (await person.say("set a timer")).reply == "For how long?"
    assert (await person.say("ten minutes")).reply == "Timer set: ten minutes."


async def test_one_message_may_be_for_a_built_in_expert_and_a_new_one(person):
    reply = await person.say("add milk to my shopping list and set a timer for 5 minutes")
    assert await person.open_titles() == ["milk"]
    assert "Timer set: 5 minutes." in reply.reply


@pytest.mark.parametrize("by_meaning", [False, True])
async def test_other_sentences_are_left_alone(app, encode, by_meaning):
    app.encoder.encode = encode if by_meaning else None
    for message in (
        "remind me to set a timer for the eggs",
        "add a kitchen timer to my shopping list",
        "buy a kitchen timer",
        "add pancakes to my list",
        "pancakes",
        "don't set a timer for ten minutes",
        "how do I set a timer on my phone?",
        "what's a good recipe for pancakes?",
        "what time is it",
        "set the table",
        "tell me a joke",
    ):
        reply = await (await Person.join(app)).say(message)
        assert not reply.results[0]["outcome"].startswith(("timer", "recipes")), message


async def test_a_destructive_action_waits_for_a_yes(person):
    for word, reply in (("no", "Okay, I'll leave it."), ("yes", "Forgot dal.")):
        assert (await person.say("forget my recipe for dal")).awaiting == "confirmation"
        assert (await person.say(word)).reply == reply


def test_an_example_with_an_unknown_field_stops_the_start(tmp_path):
    class Mistaken(Timer):
        examples = ("set a timer for [span ten minutes]",)

    with pytest.raises(ValueError, match="timer has no field span"):
        App(Settings(data_dir=tmp_path), experts=[Mistaken()])


async def test_a_cloud_brain_may_call_a_new_expert_only_with_the_persons_words(tmp_path):
    with FakeOpenAI() as llm:
        async with App(Settings(data_dir=tmp_path, **llm.settings), experts=[Timer()]) as app:
            llm.will(calling("timer", length="six minutes"))
            llm.will(calling("timer", length="six minutes"))
            said, unsaid = await replies_to(app, "these eggs take six minutes", "hello")
    assert said == "Timer set: six minutes."
    assert "Timer" not in unsaid
