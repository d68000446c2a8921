"""The packaged model, through the tagger. `python -m training.evaluate` measures its accuracy."""

from concurrent.futures import ThreadPoolExecutor
from itertools import cycle, islice

import pytest

from tasktalk.router.brains.embedded.labels import Language
from tasktalk.router.brains.embedded.tagger import PACKAGED_MODEL, Tagger, group_tags
from training import markup
from training.evaluate import expected, understood

GOODS = ["leeks", "brown rice", "soap", "green tea", "jam", "tin foil", "pears"]


@pytest.fixture(scope="module")
def tagger() -> Tagger:
    return Tagger()


def test_the_model_is_small_enough_to_ship() -> None:
    assert sum(path.stat().st_size for path in PACKAGED_MODEL.iterdir()) < 40_000_000


@pytest.mark.parametrize(
    ("language", "line"),
    [
        ("en", "add: Put [t Swiss chard] and [t tahini] on my [l Saturday market] list."),
        ("en", "add: remind me to [t oil the hinges] [w tomorrow at 2:30]"),
        ("en", "complete: tick off [g milk] | delete: and remove [g eggs]"),
        ("en", "@detail answer: [t oil the hinges]"),
        ("en", "off_topic: how tall is the Eiffel Tower?"),
        ("ur", "add: [l خریداری] کی فہرست میں [t شلجم] شامل کرو"),
        ("roman_ur", "add: mujhe [w kal subah] [t chabi banwane] ka yaad dilana"),
    ],
)
def test_plain_requests_are_read_exactly(tagger: Tagger, language: Language, line: str) -> None:
    sentence = markup.parse(line)
    reading = tagger.read(sentence.text, sentence.background)
    assert (understood(reading), reading.language) == (expected(sentence), language)


@pytest.mark.parametrize("text", ["", " \n", "🙂🎉", "?!"])
def test_a_message_without_words_is_off_topic(tagger: Tagger, text: str) -> None:
    reading = tagger.read(text, "confirmation")
    assert understood(reading) == [("off_topic", [])]
    assert reading.language_confidence == 0


@pytest.mark.parametrize(
    "text", ["a" * 4000, "x, " * 1333, "买牛奶", "add \x00 \ud83d tea", "ﷺ " * 99]
)
def test_odd_text_is_read_without_failing(tagger: Tagger, text: str) -> None:
    assert tagger.read(text, None).clauses


def test_nothing_is_an_answer_unless_a_question_is_open(tagger: Tagger) -> None:
    assert tagger.read("the second one", None).clauses[0].action != "answer"


@pytest.mark.parametrize(
    "frame", ["add {} to my shopping list", "shopping list mein {} daal do", "add:\n{}"]
)
def test_a_long_list_keeps_every_item(tagger: Tagger, frame: str) -> None:
    items = list(islice(cycle(GOODS), 300))
    separator = "\n" if "\n" in frame else ", "
    (clause,) = tagger.read(frame.format(separator.join(items)), None).clauses
    assert (clause.action, clause.texts("title")) == ("add", items)


def test_a_long_dump_keeps_every_request(tagger: Tagger) -> None:
    chores = ["call the vet", "pay the rent", "wash the car", "email Sam", "book a haircut"] * 8
    reading = tagger.read(" ".join(f"Remind me to {chore} tomorrow." for chore in chores), None)
    assert [title for clause in reading.clauses for title in clause.texts("title")] == chores


def test_threads_may_share_a_tagger(tagger: Tagger) -> None:
    texts = [f"add {item}" for item in GOODS] * 5
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(tagger.read, texts)) == [tagger.read(text) for text in texts]


def test_an_inside_tag_after_a_gap_continues_its_span() -> None:
    tags = ["B-t", "I-t", "I-w", "O", "I-t", "B-t"]
    assert group_tags(tags) == [("t", [[0, 1], [4]]), ("w", [[2]]), ("t", [[5]])]
