"""Readings that the tagger cut badly are mended, whichever model made them."""

from datetime import UTC, datetime

import pytest

from tasktalk.router.brains.embedded.clauses import Clause, Span
from tasktalk.router.brains.embedded.date_spans import mend_dates
from tasktalk.router.brains.embedded.fixed_answers import fixed_answer
from tasktalk.router.brains.embedded.keeping import keep_words
from tasktalk.router.brains.embedded.labels import SPAN_KINDS
from tasktalk.router.brains.embedded.merging import calls_for
from tasktalk.router.brains.embedded.tidying import tidy
from training import markup

NOW = datetime(2028, 6, 7, 10, tzinfo=UTC)


def calls(line, confidence=1):
    def spans(clause):
        marked = (one for one in clause.parts if one.kind)
        return tuple(Span(SPAN_KINDS[one.kind], one.text, confidence) for one in marked)

    clauses = [Clause(one.action, 1, one.text, spans(one)) for one in markup.parse(line).clauses]
    return calls_for([keep_words(mend_dates(one, NOW)) for one in tidy(clauses)])


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        (
            "add: [t pay invoice] [w 1130 today]",
            [{"titles": ["pay invoice 1130"], "when": "today"}],
        ),
        ("add: [t ring Al] [w 1130 am]", [{"titles": ["ring Al"], "when": "1130 am"}]),
        ("delete: drop [g all] the ones on [g tiling]", [{"targets": ["all tiling"]}]),
        ("complete: both [g parcels] are posted", [{"targets": ["both parcels"]}]),
        ("update: I'll do [g the hedge]", [{"person": "me"}]),
        ("update: move [g the hedge] up [w two days]", [{"when": "two days earlier"}]),
        ("update: [g the hedges] [p aren't urgent]", [{"priority": "low"}]),
        (
            "correct: [t grapes], [t black] not [x white]",
            [{"action": "update", "targets": ["grapes"], "notes": "black not white"}],
        ),
        ("delete: wipe the entries in [l garden]", [{"targets": ["all"]}]),
        ("delete: wipe an entry in [l garden]", [{"targets": None}]),
        ("update: make [g it] [r 6]", [{"when": "6", "new_title": None}]),
        ("off_topic: reserve a court.", [{"action": "offer", "titles": ["reserve a court"]}]),
        ("complete: all good | delete: so drop [g the rake]", [{"action": "delete"}]),
        (
            'add: add "[w Friday] [t Night Lights]"',
            [{"titles": ["Friday Night Lights"], "when": None}],
        ),
        ("reopen: mark [g the rent] done again", [{"action": "complete"}]),
        ("reopen: mark [g the rent] not done again", [{"action": "reopen"}]),
        ("add: [t hedge] [w on Monday] instead", [{"action": "update", "targets": ["hedge"]}]),
        ("add: add [t hedge] [w on Monday] instead", [{"action": "add"}]),
        ("add: remind me to [t prune] [t the vine]", [{"titles": ["prune the vine"]}]),
        ("add: put [t twine] in my tasks", [{"list_name": "To-do"}]),
        ("add: [w at noon]", [{"action": "correct", "when": "at noon"}]),
        ("no: no | also: [t the rake]", [{"action": "correct", "words": ["the rake"]}]),
    ],
)
def test_a_reading_is_mended(line, expected):
    found = zip(calls(line), expected, strict=True)
    assert [{name: call.args.get(name) for name in args} for call, args in found] == expected


@pytest.mark.parametrize(
    ("text", "action"),
    [("Yep!", "yes"), ("ji nahi", "no"), ("نہیں", "no"), ("undo please", "undo"), ("yes no", None)],
)
def test_bare_answers_are_read_by_table(text, action):
    clause = fixed_answer(text)
    assert (clause and clause.action) == action


@pytest.mark.parametrize(("text", "unsure"), [("no don't", True), ("sure why not", False)])
def test_a_yes_that_holds_a_no_is_no_consent(text, unsure):
    assert calls(f"@confirmation yes: {text}")[0].unsure == unsure


async def test_a_second_verb_is_a_second_request(person):
    await person.has("stamps", "gym")
    reply = await person.say("tick off the stamps and delete the gym")
    assert reply.awaiting == "confirmation"
    assert await person.open_titles() == ["gym"]


async def test_places_count_through_all_that_one_turn_added(person):
    await person.say("remind me to oil the gate on Friday and remind me to ring Al on Sunday")
    await person.say("mark the first one as done")
    assert await person.open_titles() == ["ring Al"]


async def test_correcting_a_new_weekly_task_corrects_the_series(person):
    await person.say("remind me every Monday to oil the gate")
    await person.say("no, I meant Tuesday")
    assert (await person.tasks())["oil the gate"].repeat == "FREQ=WEEKLY;BYDAY=TU"


async def test_renaming_something_that_is_a_list_renames_the_list(person):
    await person.has("twine", on="Garden")
    if (await person.say("rename garden to Allotment")).awaiting:
        await person.say("yes")
    assert await person.lists() == ["To-do", "Allotment"]


@pytest.mark.parametrize(
    ("line", "argument", "value", "unsure"),
    [
        ("unset: drop the [f advance alert] on [g the ferry]", "unset", "lead", False),
        ("unset: [f unstar] [g the ferry]", "unset", "priority", False),
        ("unset: [g the ferry] is a [f one-off]", "unset", "repeat", False),
        ("unset: [g the ferry] is [f all day]", "unset", "time", False),
        ("unset: take the [f colour] off [g the ferry]", "unset", "due", True),
        ("update: [p deprioritise] [g the ferry]", "priority", "low", False),
        ("update: [g دودھ] کی ترجیح [p نارمل] کر دو", "priority", "medium", False),
        ("update: make [g the ferry] [p so-so] priority", "priority", "high", True),
    ],
)
def test_a_field_or_priority_is_read_by_table_or_asked_about(line, argument, value, unsure):
    [call] = calls(line)
    assert (call.args[argument], call.unsure) == (value, unsure)


@pytest.mark.parametrize(
    ("line", "targets", "unsure"),
    [
        ("complete: [g rang the vet], tick [g it] off", ["rang the vet"], False),
        ("complete: tick off [g the vet] and [g that]", ["the vet", "that"], False),
        ("complete: nearly done with [g the essay]", ["the essay"], True),
        ("update: shall we push [g the essay] to [w Monday]?", ["the essay"], True),
        ("update: could you push [g the essay] to [w Monday]?", ["the essay"], False),
    ],
)
def test_only_what_is_commanded_is_changed_unasked(line, targets, unsure):
    [call] = calls(line)
    assert (call.args["targets"], call.unsure) == (targets, unsure)


@pytest.mark.parametrize(
    ("line", "titles"),
    [
        ("add: need to [t sand] and [t paint the gate]", ["sand and paint the gate"]),
        ("add: [t revise units 2] and [t 3]", ["revise units 2 and 3"]),
        ("add: [t find boiler] [t warranty card]", ["find boiler warranty card"]),
        ("add: [w today] [t oil the bike] | add: [t chain]", ["oil the bike chain"]),
        ("add: add [m 4 more] [t limes]", ["4 more limes"]),
        ("add: one more [t bag of flour]", ["1 more bag of flour"]),
        ("shop: need [t 2 kg] [t carrots] and [t rice]", ["2 kg carrots", "rice"]),
        ("shop: [t limes] [t rice] [t soap]", ["limes", "rice", "soap"]),
        ("add: [t mow the lawn] and [t ring Al]", ["mow the lawn", "ring Al"]),
    ],
)
def test_two_titles_need_evidence(line, titles):
    [call] = calls(line)
    assert call.args["titles"] == titles


@pytest.mark.parametrize(
    ("line", "title", "when"),
    [
        ("add: [t ring Al] [w at 8pm] Tokyo time", "ring Al", "at 8pm Tokyo time"),
        ("add: [t swim every Monday] [w and Friday]", "swim", "every Monday and Friday"),
        ("add: remind me to [t stir it] in an hour", "stir it", "in an hour"),
        ("add: [t scan 23/8] [w at 11]", "scan", "23/8 at 11"),
        ("add: [t pay invoice 1130] [w today]", "pay invoice 1130", "today"),
        ("add: [t ring Al] [x Monday at 8] no [w 8:30]", "ring Al", "Monday 8:30"),
        ("add: [t tax] is due [w June 30] so remind me [w June 20]", "tax", "June 20"),
    ],
)
def test_the_grammar_mends_a_doubtful_dates_edges(line, title, when):
    [call] = calls(line, confidence=0.6)
    assert (call.args["titles"], call.args["when"].replace(" at 8:", " 8:")) == ([title], when)


def test_an_item_and_its_amount_are_parted_and_a_doubtful_one_is_asked_about():
    [sure], [doubtful] = (calls("update: make it [y 3 lemons]", one) for one in (1, 0.4))
    assert (sure.args["targets"], sure.args["amount"]) == (["lemons"], "3")
    assert (sure.unsure, doubtful.unsure) == (False, True)
