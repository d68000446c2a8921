"""Closed vocabularies. A bare yes or no is too weighty to leave to a model."""

import re

from tasktalk import languages
from tasktalk.router.brains.embedded.clauses import Clause, Span
from tasktalk.router.brains.embedded.features import Background
from tasktalk.router.brains.embedded.tidying import frame
from tasktalk.services.text.stems import vocabulary, words_of

_FIXED = {
    "yes": vocabulary("answers.yes"),
    "no": vocabulary("answers.no"),
    "undo": vocabulary("answers.undo"),
    "more": vocabulary("answers.more"),
    "stop": vocabulary("answers.stop"),
    "unclear": vocabulary("tidying.hesitations"),
}
_COURTESY = vocabulary("answers.courtesy")
_DOUBTS = _FIXED["no"] | vocabulary("answers.doubts")
_IDIOMS = languages.phrases("answers.idioms")
_NOT_YET = vocabulary("answers.not_yet")
_WONDERING = re.compile(
    r"(so |hm+ |ok(ay)? )?((should|shall|must|do) (i|we)|what if|what happens|would it|is it) "
)
_A_REASON = re.compile(
    r"(?<=\w )(i|we|he|she|they) (dont|did not|didnt|do not|no longer|never|am not|are not)"
    r" (?!want|think|know|mean|sure|say|ask|agree)"
)
"""The "not" of "yes, we don't need it" takes nothing back."""
_NOT_THIS = re.compile(r"(?i)not (this (?:week|wk|weekend|month|time)|today|tonight)")
_CHANGES = ("complete", "reopen", "update", "unset", "delete", "list_rename")


def fixed_answer(text: str) -> Clause | None:
    """A message made only of one kind of stock word. "Ji nahi" is a polite no."""
    said = set(words_of(text)) - _COURTESY
    if said & _FIXED["no"]:
        said -= vocabulary("answers.polite")
    action = next((name for name, words in _FIXED.items() if said and said <= words), None)
    return Clause(action, 1.0, text, ()) if action else None


def bare_skip(text: str, background: Background) -> Clause | None:
    """About a repeat, and with no question open, "not this week" passes one occurrence."""
    account, found = background.account, _NOT_THIS.fullmatch(text.strip(" .!"))
    if not found or background.asked or set(account.repeats).isdisjoint(account.focus):
        return None
    return Clause("skip", 1.0, text, (Span("due", found[1], 1.0),))


def is_doubtful_yes(clause: Clause) -> bool:
    """It hedges, or holds a "no" that no task to keep accounts for."""
    said = " ".join(words_of(clause.text))
    for idiom in _IDIOMS:
        said = said.replace(idiom, "")
    said = _A_REASON.sub("", said)
    return clause.action == "yes" and not clause.spans and not _DOUBTS.isdisjoint(said.split())


def is_half_meant(clause: Clause) -> bool:
    """Such as "nearly done with X" and "should I move X?", which are no commands."""
    if clause.action == "complete" and not _NOT_YET.isdisjoint(frame(clause)):
        return True
    return clause.action in _CHANGES and bool(_WONDERING.match(" ".join(words_of(clause.text))))
