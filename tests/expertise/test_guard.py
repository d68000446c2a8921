"""What a plug-in expert gets without asking for it."""

from typing import ClassVar

import pytest

from tasktalk.api import Expert, Request, Result, Words
from tasktalk.app import App
from tasktalk.services import memories
from tasktalk.sessions.state import ExpertCall
from tasktalk.settings import Settings
from tests.support.scripted import NO, UNDO, YES, ScriptedPerson, add, answer, chat, outcomes


class JarRequest(Request):
    action: str
    coin: Words = ""


class Counted(Result):
    count: int


class Jar(Expert[JarRequest]):
    name = "jar"
    description = "Keeps coins."
    request_model = JarRequest
    templates: ClassVar = {
        "en": {
            "jar.done": "Done.",
            "jar.which": "Which coin?",
            "jar.blank": "{nothing}",
            "jar.spend": "Spend all {count}?",
        }
    }

    def destroys(self, request):
        return request.action == "empty"

    def only_reads(self, request):
        return request.action == "look"

    def handle(self, request, turn):
        if request.action == "put" and not request.coin:
            try:
                turn.need("coin", Result(outcome="jar.which"))
            except Exception:
                request.coin = "swallowed"
        if request.action == "spend":
            turn.confirm(Counted(outcome="jar.spend", count=len(turn.memory)))
        if request.action in ("empty", "spend"):
            turn.memory.clear()
        elif request.action != "look":
            turn.memory[request.coin] = 1
        if request.action in ("put", "look", "empty", "spend"):
            turn.tell(Result(outcome="jar.done"))
        else:
            turn.add_task("half done")
            FAULTS[request.action](request, turn)


def raising(request, turn):
    turn.tell(Result(outcome="jar.done"))
    raise RuntimeError(request.coin)


def keeping(value):
    def fault(_, turn):
        turn.memory["value"] = value
        turn.tell(Result(outcome="jar.done"))

    return fault


FAULTS = {
    "raises": raising,
    "has_no_template": lambda _, turn: turn.tell(Result(outcome="jar.missing")),
    "has_no_field": lambda _, turn: turn.tell(Result(outcome="jar.blank")),
    "asks_without_template": lambda _, turn: turn.confirm(Result(outcome="jar.missing")),
    "needs_no_field": lambda _, turn: turn.need("colour", Result(outcome="jar.which")),
    "tells_nothing": lambda *_: None,
    "keeps_no_json": keeping({1, 2}),
    "keeps_too_much": keeping("x" * memories.MAX_BYTES),
}


def jar(action, unsure=False, **args):
    return ExpertCall(expert="jar", args={"action": action, **args}, unsure=unsure)


async def coins(person):
    return list(await person.read(lambda scope: memories.load(scope, "jar")))


@pytest.fixture
async def app(tmp_path):
    async with App(Settings(data_dir=tmp_path, turns_per_minute=0), experts=[Jar()]) as app:
        yield app


async def test_a_destructive_request_waits_for_a_yes_and_can_be_undone(ann):
    await ann.means(jar("put", coin="penny"))
    assert (await ann.means(jar("empty"))).reply == "Shall I ask jar to do this: empty?"
    await ann.means(NO)
    assert await coins(ann) == ["penny"]
    await ann.means(jar("empty"))
    await ann.means(YES)
    assert await coins(ann) == []
    await ann.means(UNDO)
    assert await coins(ann) == ["penny"]


async def test_a_doubted_write_is_asked_about_once_and_a_doubted_read_is_not(ann):
    assert (await ann.means(jar("look", unsure=True))).reply == "Done."
    assert (await ann.means(jar("put", unsure=True))).awaiting == "confirmation"
    assert (await ann.means(YES)).reply == "Which coin?"
    assert await coins(ann) == []
    await ann.means(answer("answer", words=["penny"]))
    assert await coins(ann) == ["penny"]


async def test_a_yes_to_one_question_is_no_yes_to_the_next(ann):
    await ann.means(jar("put", coin="penny"))
    assert outcomes(await ann.means(jar("spend", unsure=True))) == ["plug_in.confirm"]
    assert (await ann.means(YES)).reply == "Spend all 1?"
    await ann.write(lambda scope: memories.save(scope, "jar", {"penny": 1, "dime": 1}))
    assert (await ann.means(YES)).reply == "Spend all 2?"
    assert await coins(ann) == ["penny", "dime"]
    await ann.means(YES)
    assert await coins(ann) == []


async def test_one_undo_takes_back_the_whole_turn_and_no_more(script, tmp_path, database_url):
    async with App(Settings(data_dir=tmp_path, database_url=database_url), experts=[Jar()]) as app:
        ann, bob = [await ScriptedPerson.meet(app, script) for _ in range(2)]
        await ann.means(add("bread"), jar("put", coin="penny"))
        await ann.means(add("milk"), jar("put", coin="dime"), jar("put", coin="paisa"))
        assert (len(await coins(ann)), await coins(bob)) == (3, [])
        await ann.means(UNDO)
        assert (await ann.open_titles(), await coins(ann)) == (["bread"], ["penny"])


async def test_a_correction_does_not_reach_past_it_to_an_earlier_task(ann):
    await ann.means(add("milk"))
    await ann.means(jar("put", coin="penny"))
    reply = await ann.means(answer("correct", words=["dime"]))
    assert outcomes(reply) == ["confirmation.nothing_to_correct"]
    assert await ann.open_titles() == ["milk"]


@pytest.mark.parametrize("fault", FAULTS)
async def test_a_call_that_fails_leaves_no_trace_and_the_others_stand(ann, fault, caplog):
    coin = "sovereign"
    reply = await ann.means(add("milk"), jar(fault, coin=coin), jar("put", coin="penny"))
    assert outcomes(reply) == ["task.added", "plug_in.failed", "jar.done"]
    assert (await ann.open_titles(), await coins(ann)) == (["milk"], ["penny"])
    assert "The expert jar" in caplog.text and coin not in caplog.text + reply.reply


async def test_a_question_may_outlive_its_plug_in(ann, script, tmp_path):
    async with App(Settings(data_dir=tmp_path)) as without:
        later = await ScriptedPerson.meet(without, script, ann.id)
        for asking, answering, outcome in (
            (jar("empty"), YES, "plug_in.gone"),
            (jar("put"), answer("answer", words=["penny"]), "plug_in.gone"),
            (jar("put"), chat("again"), "plug_in.unrepeatable"),
        ):
            later.conversation_id = (await ann.means(asking)).conversation_id
            reply = await later.means(answering)
            assert (outcomes(reply), reply.awaiting) == ([outcome], None)
