"""Reads a priority or a field from the words that the tagger marked. The first row to fit wins."""

from tasktalk.router.brains.embedded.clauses import Clause
from tasktalk.router.brains.embedded.tidying import frame
from tasktalk.services.text.stems import vocabulary, words_of

_PRIORITIES = {
    "low": vocabulary("choices.priorities_low"),
    "medium": vocabulary("choices.priorities_medium"),
    "high": vocabulary("choices.priorities_high"),
}
_FIELDS = {
    "person": vocabulary("choices.fields_person"),
    "labels": vocabulary("choices.fields_labels"),
    "parent": vocabulary("choices.fields_parent"),
    "repeat": vocabulary("choices.fields_repeat"),
    "priority": vocabulary("choices.fields_priority"),
    "notes": vocabulary("choices.fields_notes"),
    "lead": vocabulary("choices.fields_lead"),
    "new_title": vocabulary("choices.fields_new_title"),
    "to_list": vocabulary("choices.fields_to_list"),
    "time": vocabulary("choices.fields_time"),
    "due": vocabulary("choices.fields_due"),
}
_NOT = vocabulary("answers.taking_back") - {"no"}
_UNSETTABLE = {
    name: words for name, words in _FIELDS.items() if name not in ("new_title", "to_list")
}


def priority(clause: Clause) -> str | None:
    return (_known_priority(clause) or "high") if clause.texts("priority") else None


def named_field(clause: Clause) -> str | None:
    """The one that the clause asks to change or to take off."""
    if clause.action == "unset" and clause.texts("label"):
        return "labels"
    if clause.action == "unset" and clause.texts("person"):
        return "person"
    said = words_of(" ".join(clause.texts("field"))) or frame(clause)
    return _looked_up(_UNSETTABLE if clause.action == "unset" else _FIELDS, said)


def holds_a_guess(clause: Clause) -> bool:
    """Words that are in no table are taken for "high" or "the date", so they are asked about."""
    if clause.action == "unset":
        return named_field(clause) is None
    return bool(clause.texts("priority")) and _known_priority(clause) is None


def _known_priority(clause: Clause) -> str | None:
    """Urdu's "not" follows the word, and so may be outside the span."""
    said = clause.texts("priority")[-1]
    following = words_of(clause.text.partition(said)[2])[:1]
    return _looked_up(_PRIORITIES, words_of(said) + [word for word in following if word in _NOT])


def _looked_up(table: dict[str, frozenset[str]], said: list[str]) -> str | None:
    return next((name for name, words in table.items() if not words.isdisjoint(said)), None)
