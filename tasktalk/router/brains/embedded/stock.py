"""Closed vocabularies. A bare yes or no is too weighty to leave to a model."""

import re

from tasktalk.router.brains.embedded.tagger import Clause
from tasktalk.router.brains.embedded.tidying import frame
from tasktalk.services.words import vocabulary, words_of

_STOCK = {
    "yes": vocabulary("""
        yes yeah yea yep yup ya yah y sure ok okay okey alright confirm confirmed
        haan han haa ji jee bilkul zaroor ہاں جی بالکل ضرور
    """),
    "no": vocabulary("no nope nah n nevermind nahi nahin nhi nai نہیں"),
    "undo": vocabulary("undo"),
    "more": vocabulary("more"),
    "stop": vocabulary("stop quiet shush hush"),
}
_COURTESY = vocabulary("please oh um uh")
_DOUBTS = _STOCK["no"] | vocabulary("""
    dont not never wait mat مت hm hmm hmmm maybe perhaps possibly dunno shayad shaid شاید
""")
_IDIOMS = ("why not", "no problem", "no worries", "kyun nahi", "کیوں نہیں")
_NOT_YET = vocabulary("almost nearly halfway partly partially mostly taqreeban taqriban تقریباً")
_WONDERING = re.compile(
    r"(so |hm+ |ok(ay)? )?((should|shall|must|do) (i|we)|what if|what happens|would it|is it) "
)
_CHANGES = ("complete", "reopen", "update", "unset", "delete", "list_rename")


def stock_clause(text: str) -> Clause | None:
    """A message made only of one kind of stock word. "Ji nahi" is a polite no."""
    said = set(words_of(text)) - _COURTESY
    if said & _STOCK["no"]:
        said -= vocabulary("ji jee جی")
    action = next((name for name, words in _STOCK.items() if said and said <= words), None)
    return Clause(action, 1.0, text, ()) if action else None


def is_doubtful_yes(clause: Clause) -> bool:
    """It hedges, or holds a "no" that no task to keep accounts for."""
    said = " ".join(words_of(clause.text))
    for idiom in _IDIOMS:
        said = said.replace(idiom, "")
    return clause.action == "yes" and not clause.spans and not _DOUBTS.isdisjoint(said.split())


def is_half_meant(clause: Clause) -> bool:
    """Such as "nearly done with X" and "should I move X?", which are no commands."""
    if clause.action == "complete" and not _NOT_YET.isdisjoint(frame(clause)):
        return True
    return clause.action in _CHANGES and bool(_WONDERING.match(" ".join(words_of(clause.text))))
