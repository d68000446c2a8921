import pytest

from tasktalk.services.tasks import lists, matching, search
from tasktalk.services.tasks.search import Filter
from tests.support.person import Person


async def matched(person, phrase, **options):
    found = await person.read(lambda scope: matching.match(scope, phrase, Filter(), **options))
    return found.how, [row.title for row in found.rows]


async def test_the_tiers_are_title_then_words_then_spelling(any_person):
    await any_person.has("Milk", "oat milk", "Call the plumber", "renew passport", "beef", "چینی")
    expected = {
        "the MILK!": ("title", ["Milk"]),
        "چيني": ("title", ["چینی"]),
        "oat": ("words", ["oat milk"]),
        "the plumber thing": ("words", ["Call the plumber"]),
        "rang the plumber": ("words", ["Call the plumber"]),
        "pasport": ("spelling", ["renew passport"]),
        "paid the plumber": ("some words", ["Call the plumber"]),
        "beer": ("some words", ["beef"]),
        "giraffe": ("nothing", []),
        "%": ("nothing", []),
    }
    assert {phrase: await matched(any_person, phrase) for phrase in expected} == expected
    assert await matched(any_person, "milk", every=True) == ("words", ["Milk", "oat milk"])


async def test_finished_tasks_and_those_of_others_do_not_match(any_app, any_person):
    [theirs] = await (await Person.join(any_app)).has("milk")
    await any_person.has("milk", done=True)
    assert await matched(any_person, "milk") == ("nothing", [])
    assert await any_person.read(lambda scope: search.by_ids(scope, [theirs.id])) == []


async def test_more_ids_may_be_looked_up_than_a_statement_takes_parameters(any_person):
    await any_person.has("milk")
    rows = await any_person.read(lambda scope: search.by_ids(scope, range(70_000)))
    assert [row.title for row in rows] == ["milk"]


@pytest.mark.parametrize(
    ("made", "meanings"),
    [
        ([], dict.fromkeys(["to-do list", "task list", "my tasks", "reminders", "ٹو ڈو"], "To-do")),
        (["Shopping"], dict.fromkeys(["SHOPPING list", "grocery list", "sauda"], "Shopping")),
        (["Shopping"], {"خریداری کی فہرست": "Shopping", "خريداري": "Shopping", "work": None}),
        (["Groceries"], {"shopping list": "Groceries"}),
        (["Groceries", "Shopping"], {"shopping list": "Shopping", "grocery list": "Groceries"}),
    ],
)
async def test_list_names(person, made, meanings):
    for name in made:
        await person.has(on=name)
    found = await person.read(lambda scope: {said: lists.named(scope, said) for said in meanings})
    assert {said: row and row.name for said, row in found.items()} == meanings


@pytest.mark.parametrize(
    ("phrase", "title"),
    [
        ("piyaaz", "2 kilo pyaz"),
        ("پیاز", "2 kilo pyaz"),
        ("جنریٹر", "generator service"),
        ("bijli", "بجلی کا بل"),
        ("the doctor", "ring Dr Shah"),
        ("the licence renewal", "renew licence"),
        ("فیس", "school fees"),
    ],
)
async def test_a_word_is_found_in_another_spelling_script_or_form(person, phrase, title):
    await person.has("2 kilo pyaz", "generator service", "بجلی کا بل", "ring Dr Shah")
    await person.has("renew licence", "school fees", "paise bhejna")
    assert await matched(person, phrase) == ("spelling", [title])
