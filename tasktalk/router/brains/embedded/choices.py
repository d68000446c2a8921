"""Reads a priority or a field from the words that the tagger marked. The first row to fit wins."""

from tasktalk.router.brains.embedded.tagger import Clause
from tasktalk.router.brains.embedded.tidying import frame
from tasktalk.services.words import vocabulary, words_of

_PRIORITIES = {
    "low": vocabulary("""
        low lower lowest not isnt doesnt no less least unimportant minor p3 p4 deprioritize
        deprioritise kam nahi nahin nhi mamooli کم نہیں غیر معمولی لو
    """),
    "medium": vocabulary("""
        medium med normal regular moderate mid middle p2 darmiyani darmiyana aam
        درمیانی درمیانہ عام میڈیم نارمل
    """),
    "high": vocabulary("""
        high higher highest hi top max urgent urgently important critical crucial vital essential
        asap must cant p1 one 1 flag flagged star starred raise priority prioritise prioritize
        zaroori zaruri zarori jaruri jaroori aham ahem foran fori jaldi ziada zyada
        ضروری اہم فوری فوراً ارجنٹ ہائی اونچی اعلیٰ زیادہ
    """),
}
_FIELDS = {
    "repeat": vocabulary("""
        repeat repeats repeating repetition recurring recurrence recur weekly daily monthly yearly
        every once one dohrana dohrav ریپیٹ دہرانا تکرار بار
    """),
    "priority": vocabulary("""
        priority urgent important flag unflag star unstar urgency tarjeeh ترجیح پرائیورٹی
    """),
    "notes": vocabulary("note notes comment comments description details tafseel نوٹ نوٹس تفصیل"),
    "lead": vocabulary("early advance ahead lead پیشگی"),
    "new_title": vocabulary("name title rename wording text naam نام"),
    "to_list": vocabulary("list لسٹ فہرست"),
    "time": vocabulary("time timing all waqt samay وقت ٹائم"),
    "due": vocabulary("""
        due date dates day deadline undated unschedule schedule din tareekh tarikh تاریخ دن ڈیڈ
    """),
}
_UNSETTABLE = {
    name: words for name, words in _FIELDS.items() if name not in ("new_title", "to_list")
}


def priority(clause: Clause) -> str | None:
    return (_known_priority(clause) or "high") if clause.texts("priority") else None


def named_field(clause: Clause) -> str | None:
    """The one that the clause asks to change or to take off."""
    said = words_of(" ".join(clause.texts("field"))) or frame(clause)
    return _looked_up(_UNSETTABLE if clause.action == "unset" else _FIELDS, said)


def holds_a_guess(clause: Clause) -> bool:
    """Words that are in no table are taken for "high" or "the date", so they are asked about."""
    if clause.action == "unset":
        return named_field(clause) is None
    return bool(clause.texts("priority")) and _known_priority(clause) is None


def _known_priority(clause: Clause) -> str | None:
    return _looked_up(_PRIORITIES, words_of(clause.texts("priority")[-1]))


def _looked_up(table: dict[str, frozenset[str]], said: list[str]) -> str | None:
    return next((name for name, words in table.items() if not words.isdisjoint(said)), None)
