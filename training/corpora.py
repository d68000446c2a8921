"""Read the public corpora, and label by intent the sentences that need no spans."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

from tasktalk.router.brains.embedded.labels import Language
from training.markup import Clause, Part, Sentence

_SMALL_TALK = {
    "yes": "yes",
    "no": "no",
    "cancel": "stop",
    "greeting": "greet",
    "thank_you": "thanks",
    "goodbye": "bye",
    "repeat": "again",
    "what_can_i_ask_you": "help",
    "general_affirm": "yes",
    "general_negate": "no",
    "general_commandstop": "stop",
    "general_repeat": "again",
}
# These intents overlap with ours, so their sentences count only where they have been relabelled.
_OVERLAPPING = re.compile(
    r"calendar|alarm|timer|reminder|lists_|shopping_list|todo_list|order$|schedule_meeting"
    r"|meeting_schedule|general_greet|audio_volume_mute"
)
_OUR_WORDS = re.compile(
    r"remind|to.?do list|(shopping|grocery) list|my (day|schedule|tasks)|yaa?d (dil|rakh)"
    r"|یاد دلا|یاد دہانی|ریمائنڈر",
    re.IGNORECASE,
)
# "I need to pay the gas bill" asks a bank to act, but tells a to-do list of a task.
_CHORE_INTENTS = re.compile(r"pay_bill|make_call|^text|schedule_maint|sendemail|^messaging")
_OWN_CHORE = re.compile(r"\bi (need|have|got|must|gotta|should)\b|(na|ni) hai", re.IGNORECASE)


class Row(NamedTuple):
    corpus: str
    language: Language
    text: str
    intent: str


def _records(path: Path) -> list[dict[str, Any]]:
    with path.open(encoding="utf-8") as lines:
        return [json.loads(line) for line in lines]


def read_rows(folder: Path) -> Iterator[Row]:
    for record in _records(folder / "clinc150.jsonl"):
        yield Row("clinc150", "en", record["text"], record["intent"])
    for record in _records(folder / "hwu64-answers.jsonl"):
        yield Row("hwu64", "en", record["text"], record["intent"])
    for record in _records(folder / "massive-en-US.jsonl"):
        yield Row("massive", "en", record["utt"], record["intent"])
    for record in _records(folder / "massive-ur-PK.jsonl"):
        yield Row("massive", "ur", record["utt"], record["intent"])
    for record in _records(folder / "hinglish-top.jsonl"):
        yield Row("top", "en", record["en_query"], record["domain"])
        yield Row("top", "roman_ur", record["cs_query"], record["domain"])
    for record in _records(folder / "smcalflow.jsonl"):
        yield from (Row("smcalflow", "en", turn["user"], "calendar") for turn in record["turns"])


def label_by_intent(row: Row) -> Sentence | None:
    """Small talk or `off_topic`; None for a sentence that might be about tasks."""
    action = _SMALL_TALK.get(row.intent, "off_topic")
    if action == "stop" and re.search(r"cancel|never ?mind|forget|abort", row.text):
        action = "no"
    if _OVERLAPPING.search(row.intent) or _OUR_WORDS.search(row.text) or not row.text.strip():
        return None
    if _CHORE_INTENTS.search(row.intent) and _OWN_CHORE.search(row.text):
        return None
    source = f"{row.corpus} {'off-topic' if action == 'off_topic' else 'small talk'}"
    return Sentence((Clause(action, (Part(row.text),)),), None, row.language, source)


def date_phrases(folder: Path) -> Iterator[tuple[Language, str]]:
    """The times in TOP's alarms, as they would stand after "move it to"."""
    parses: dict[Language, str] = {"en": "en_parse", "roman_ur": "cs_parse"}
    for record in _records(folder / "hinglish-top.jsonl"):
        if record["domain"] != "alarm":
            continue
        for language, field in parses.items():
            for phrase in re.findall(r"\[SL:DATE_TIME ([^\[\]]+) \]", record[field]):
                yield language, re.sub(r"^(for|to|at) | (ke l\w+|k[aeio]|p[ae]r?)$", "", phrase)
