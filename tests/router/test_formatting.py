"""The reply catalogues, and what the text and voice formatters make of them."""

import re
import string
from datetime import datetime
from typing import get_args
from zoneinfo import ZoneInfo

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from tasktalk.expertise.registry import register
from tasktalk.protocol import Json, Language
from tasktalk.router.formatting.catalogue import Catalogue, built_in
from tasktalk.router.formatting.text import TextFormatter
from tasktalk.router.formatting.voice import VoiceFormatter
from tasktalk.router.formatting.when import say_due, say_repeat
from tasktalk.services.tasks.models import parse_due

LANGUAGES = get_args(Language)
TRANSLATIONS = [language for language in LANGUAGES if language != "en"]
NOW = datetime(2027, 3, 3, 10, tzinfo=ZoneInfo("Asia/Karachi"))  # a Wednesday
EXPERTS = register()
TEXT, VOICE = TextFormatter(EXPERTS), VoiceFormatter(EXPERTS)
ENGLISH = built_in("en")
OUTCOMES = [key for key in ENGLISH if key.count(".") == 1 and key.split(".")[0] in EXPERTS]
ID = "98765"
MARKDOWN = MarkdownIt("commonmark").enable(["table", "strikethrough"])
MARKUP = re.compile(r"[\\`*_#\[\]<>|~{}\n]")

# Urdu has no "5th", and says the part of the day where English writes AM or PM.
SAME_BLANK = {"nth": "day", "half": "part"}

quickly = settings(max_examples=60, derandomize=True, database=None, deadline=None)
PIECES = [*"\\`*_[]()<>|~#&!?.-+ \n۔؟aب1", "**", "<b>", "&amp;", "[a](b)", "http://", "1. "]
titles = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join).filter(str.strip)


def task(title: str = "milk", **fields: object) -> Json:
    bare = {"due": None, "repeat": None, "priority": None, "notes": "", "done": False}
    return {"id": int(ID), "title": title, "list": "Shopping", **bare, **fields}


def about(outcome: str, *tasks: Json, **fields: object) -> Json:
    found = {"tasks": list(tasks), "count": len(tasks), "list_name": "Shopping"}
    return {"outcome": outcome, **found, **fields}


def sample(outcome: str, size: int) -> Json:
    """A result with every field that a template may need."""
    names = [f"thing {letter}" for letter in string.ascii_lowercase[:size]]
    details = {"due": "2027-03-04T17:30", "repeat": "FREQ=DAILY", "priority": "high"}
    details |= {"assignee": "sam", "rota": ["sam", "ann"], "labels": ["home"], "aisle": "dairy"}
    done = {"by": "sam", "at": "2027-03-02T08:00:00+05:00", "what": "done"}
    return about(
        outcome,
        *(task(name, notes="Ring first. Then knock!", **details) for name in names),
        words=names,
        total=20,
        lists=[{"id": int(ID), "name": name} for name in names],
        open_counts=[2] * size,
        titles=names,
        changes=names,
        people=[{"id": "sam", "name": "Sam"}],
        giver={"id": "sam", "name": "Sam"},
        period={"first": "2027-03-04", "last": "2027-03-07"},
        occurrence="2027-03-03T17:30",
        entries=[{"task_id": int(ID), "title": name, **done} for name in names],
    )


def blanks(template: str) -> set[str]:
    names = (name for _, name, _, _ in string.Formatter().parse(template) if name)
    return {SAME_BLANK.get(name, name) for name in names}


def sentences(reply: str) -> int:
    return len(re.split(r"(?<=[.!?۔؟])\s+", reply))


def rendered(reply: str) -> tuple[list[str], str]:
    """The elements that a Markdown reader makes of a reply, and the text that it shows."""
    tokens = [part for block in MARKDOWN.parse(reply) for part in block.children or [block]]
    elements = [token.type for token in tokens if token.type != "text"]
    return elements, "".join(token.content for token in tokens)


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_a_translation_has_the_english_keys_and_blanks(language: Language) -> None:
    found = {key: blanks(line) for key, line in built_in(language).items()}
    assert found == {key: blanks(line) for key, line in ENGLISH.items()}


@pytest.mark.parametrize("language", TRANSLATIONS)
def test_no_reply_is_left_in_english(language: Language) -> None:
    copied = [key for key in OUTCOMES if built_in(language)[key] == ENGLISH[key]]
    assert copied == ["task.continued"]  # which is only a blank


@pytest.mark.parametrize("language", LANGUAGES)
def test_lists_of_words_have_their_length(language: Language) -> None:
    sizes = {"date.weekdays": 7, "date.months": 12, "words.task_columns": 3}
    sizes["words.list_columns"] = 2
    assert {key: len(built_in(language)[key].split(", ")) for key in sizes} == sizes


@pytest.mark.parametrize("size", [1, 3, 15])
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_outcome_is_worded_without_ids(language: Language, size: int) -> None:
    for formatter in (TEXT, VOICE):
        for outcome in OUTCOMES:
            reply = formatter.word([sample(outcome, size)], language, NOW)
            assert reply.strip(), outcome
            assert not re.search(rf"[{{}}]|None|{ID}", reply), reply


@pytest.mark.parametrize("size", [1, 3, 15])
@pytest.mark.parametrize("language", LANGUAGES)
def test_every_outcome_is_spoken_plainly_and_briefly(language: Language, size: int) -> None:
    for outcome in OUTCOMES:
        results = [sample(outcome, size)]
        reply = VOICE.word(results, language, NOW)
        assert not MARKUP.search(reply), reply
        assert sentences(reply) <= min(2, sentences(VOICE.word(results, "en", NOW))), reply


@pytest.mark.parametrize("language", LANGUAGES)
@quickly
@given(told=st.lists(st.sampled_from(OUTCOMES), min_size=2, max_size=5), asks=st.booleans())
def test_several_results_are_spoken_in_two_sentences(
    language: Language, told: list[str], asks: bool
) -> None:
    question = [sample("task.confirm_delete", 2) | {"asks": "confirm"}] if asks else []
    reply = VOICE.word([*question, *(sample(outcome, 2) for outcome in told)], language, NOW)
    assert sentences(reply) <= 2
    assert not MARKUP.search(reply)
    assert not asks or reply.endswith(("?", "؟"))


@pytest.mark.parametrize("outcome", ["task.added", "task.listed", "task.which", "task.due"])
@quickly
@given(title=titles, language=st.sampled_from(LANGUAGES))
@example(title="<img src=x> **now** [here](there) | `a`", language="ur")
@example(title="1. call Ali", language="en")
@example(title="2) call Ali", language="en")
def test_a_title_is_shown_as_typed(outcome: str, title: str, language: Language) -> None:
    def shown(title: str) -> tuple[list[str], str]:
        return rendered(TEXT.word([about(outcome, task(title))], language, NOW))

    elements, text = shown("milk")
    assert shown(title) == (elements, text.replace("milk", " ".join(title.split())))


@quickly
@given(title=titles, language=st.sampled_from(LANGUAGES))
def test_a_title_adds_no_markup_or_sentence_to_speech(title: str, language: Language) -> None:
    reply = VOICE.word([about("task.added", task(title))], language, NOW)
    assert not MARKUP.search(reply)
    assert sentences(reply) == 1


@pytest.mark.parametrize(
    ("style", "due", "expected"),
    [
        ("text", "2027-03-03", ("today", "آج", "aaj")),
        ("voice", "2027-03-02", ("yesterday", "گزشتہ کل", "guzra kal")),
        ("voice", "2027-03-05", ("Friday", "جمعہ", "Juma")),
        (
            "text",
            "2027-03-04",
            ("tomorrow (Thursday, March 4)", "کل (جمعرات، 4 مارچ)", "kal (Jumerat, 4 March)"),
        ),
        ("voice", "2027-03-22", ("Monday, March 22nd", "پیر، 22 مارچ", "Peer, 22 March")),
        (
            "text",
            "2028-01-02",
            ("Sunday, January 2, 2028", "اتوار، 2 جنوری 2028", "Itwar, 2 January 2028"),
        ),
        (
            "text",
            "2027-03-03T17:30",
            ("today at 5:30 PM", "آج شام 5:30 بجے", "aaj shaam 5:30 baje"),
        ),
        ("text", "2027-03-03T12:00", ("today at 12 PM", "آج دوپہر 12 بجے", "aaj dopahar 12 baje")),
        ("voice", "2027-03-03T21:00", ("today at 9 at night", "آج رات 9 بجے", "aaj raat 9 baje")),
        (
            "voice",
            "2027-03-04T04:00Z",
            ("tomorrow at 9 in the morning", "کل صبح 9 بجے", "kal subah 9 baje"),
        ),
    ],
)
def test_dates_and_times(style: str, due: str, expected: tuple[str, ...]) -> None:
    when = parse_due(due, NOW.tzinfo)
    catalogues = [Catalogue(language, style, EXPERTS) for language in LANGUAGES]
    assert tuple(say_due(words, when, NOW.date()) for words in catalogues) == expected


@pytest.mark.parametrize(
    ("rule", "expected"),
    [
        ("FREQ=DAILY", ("every day", "روزانہ", "rozana")),
        ("FREQ=HOURLY;INTERVAL=8", ("every 8 hours", "ہر 8 گھنٹے بعد", "har 8 ghante baad")),
        (
            "FREQ=WEEKLY;BYDAY=MO,TU,WE,TH,FR",
            ("every weekday", "ہر پیر سے جمعہ", "har Peer se Juma"),
        ),
        (
            "FREQ=WEEKLY;BYDAY=MO,WE",
            ("every Monday and Wednesday", "ہر پیر اور بدھ", "har Peer aur Budh"),
        ),
        (
            "FREQ=WEEKLY;INTERVAL=2;BYDAY=SU",
            ("every 2 weeks on Sunday", "ہر 2 ہفتے بعد اتوار کو", "har 2 hafte baad Itwar ko"),
        ),
        ("FREQ=MONTHLY;COUNT=3", ("every month, 3 times", "ہر مہینے، 3 بار", "har mahine, 3 baar")),
        (
            "FREQ=DAILY;UNTIL=20270501",
            ("every day until May 1, 2027", "1 مئی 2027 تک روزانہ", "1 May 2027 tak rozana"),
        ),
    ],
)
def test_repeats(rule: str, expected: tuple[str, ...]) -> None:
    catalogues = [Catalogue(language, "text", EXPERTS) for language in LANGUAGES]
    assert tuple(say_repeat(words, rule, None) for words in catalogues) == expected
