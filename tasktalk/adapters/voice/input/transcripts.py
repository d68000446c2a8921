"""What the words of a transcript say about the turn. The tables are English."""

import re
from functools import reduce


def _table(words: str) -> frozenset[str]:
    return frozenset(words.split())


LINKS = _table("and or but plus also then because to for from with at on in into onto by of as")
HESITATIONS = _table("um umm uh uhh er erm hmm hm mm mmm")
NEW_REQUEST = _table("""
    add put remind create make set delete remove clear cancel move change rename mark tick cross
    read show tell list what what's when who which how is are do does did can could have i i've i'm
    we we're we've thank actually sorry skip snooze ask
""")
"""Words that begin a request, where another item of a list would not."""
NEEDS_MORE = LINKS | _table("a an the my our your every about until called named")
UNFINISHED = NEEDS_MORE | HESITATIONS | _table("some next before after like too اور یا")
CARRIES_ON = LINKS | _table("tomorrow today tonight every next before after until please")
YES = _table("yes yeah yep yup")
NO = _table("no nope nah")
ANSWERS = YES | NO | _table("sure ok okay")
NEAR_NO = _table("""
    know now nor not new nay naw gnaw knee note nose node snow oh o owe
    do doe dough go so sew low mo mow bo bow toe tow though yo ho hoe row whoa joe show foe
""")
"""Words that differ from "no" by one sound, or are spelled as if they did."""
COMMANDS = _table("stop wait cancel quiet enough undo more")

# How a recogniser spells a cough, a bark or a cry, and what it says when it hears nothing.
SOUND = re.compile(r"[aeou]*h*|h+[aeou]*h*|(h[aeo])+|h*m+|u+m+|erm?|u+gh|o+w|[ae]+w+|a+h*[ct]+hoo+")
SOUND_WORDS = _table("ahem woof bark meow phew whew whoa wow oof shh huh cough sneeze beep you")
ASIDE = re.compile(r"\[.*?\]|\(.*?\)|\*.*?\*|♪")
SENTENCE_END = re.compile(r"(?<=[.…]) ")
SHOPPING_OPENING = r"add|put|buy|get|(?:we|i)(?: need(?! to\b)|'re out of| are out of)"
ITEM = re.compile(r"(?i)(and )?[\w'-]+( [\w'-]+)?([,.]|$| (and|on|to) )")
END_MARKS = " .,!?…-"


def words_of(text: str) -> list[str]:
    return re.findall(r"\w+(?:'\w+)?", text.lower())


def tidied(text: str) -> str:
    """Drops stage directions, such as "[music]", and full stops put at a mere thinking pause."""
    sentences = SENTENCE_END.split(" ".join(ASIDE.sub(" ", text).split()))
    return reduce(join_pieces, sentences)


def only_sounds(text: str) -> bool:
    return all(word in SOUND_WORDS or SOUND.fullmatch(word) for word in words_of(text))


def trails_off(text: str) -> bool:
    """Whisper ends even "Remind me to" with a full stop, so the last word has to tell."""
    return _last_word(text) in UNFINISHED


def carries_on(text: str) -> bool:
    """Whether it opens like the rest of a sentence rather than a new one."""
    return any(word in CARRIES_ON for word in words_of(text)[:1])


def opens_a_request(text: str) -> bool:
    first, *rest = words_of(text) or [""]
    return first in ANSWERS | COMMANDS | {"thanks"} or (first in NEW_REQUEST and bool(rest))


def cuts_in(text: str) -> bool:
    """As "stop", "no" and "undo" do, which are never more of the last turn."""
    return any(word in NO | COMMANDS for word in words_of(text)[:1])


def starts_afresh(earlier: str, whole: str, rest: str) -> bool:
    """Whether `rest` opens a request both by itself and when heard after `earlier`."""
    place = len(words_of(earlier))
    return opens_a_request(rest) and words_of(rest)[0] in words_of(whole)[max(place - 1, 1) :][:3]


def names_things(text: str) -> bool:
    """Whether it opens as a list of things to get does."""
    return bool(re.match(rf"(?i) ?(?:{SHOPPING_OPENING})\b", text))


def awaits_a_place(text: str) -> bool:
    """As "put milk" does, until it says where."""
    first, *rest = words_of(text) or [""]
    return first == "put" and {"on", "in", "down", "onto"}.isdisjoint(rest)


def ends_with(text: str, title: str) -> bool:
    return words_of(text)[-1:] == words_of(title)[-1:]


def closes_a_list(text: str, last_title: str) -> bool:
    """As "and" before the last item does."""
    words, size = words_of(text), len(words_of(last_title))
    return "and" in words[-size - 2 :]


def continued(start: str, rest: str, joint: str = " ") -> str:
    """One sentence out of two halves that were each recognised as a sentence."""
    opening = rest.partition(" ")[0]
    if opening.istitle() and opening != "I":
        rest = rest[0].lower() + rest[1:]
    return f"{start.rstrip(END_MARKS)}{joint}{rest}"


def join_pieces(start: str, rest: str) -> str:
    """Two stretches of a turn, cut at a pause that may or may not have ended a sentence."""
    if _last_word(start) in NEEDS_MORE:
        return continued(start, rest)
    if names_things(start) and ITEM.match(rest) and not opens_a_request(rest):
        return continued(start, rest, ", ")
    return f"{start} {rest}".strip()


def parrots(text: str, said: str) -> bool:
    """Whether the text is only a run of words out of what was said, and no answer to it."""
    words = words_of(text)
    if set(words) <= ANSWERS | COMMANDS:
        return False
    return f" {' '.join(words)} " in f" {' '.join(words_of(said))} "


def _last_word(text: str) -> str:
    return "".join(words_of(text)[-1:])
