"""Tells a new request from an answer, which the tagger leans towards while a question is open."""

from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import ConfirmationRequest, TaskRequest
from tasktalk.router.understanding import Understanding
from tasktalk.services.text.stems import stems_of, telling_words, words_of
from tasktalk.sessions.state import Question

_DATES = ("when", "due", "lead", "until")


def may_be_a_new_request(question: Question, reading: Understanding, text: str) -> bool:
    """Only a date or a choice is asked for, and the message holds more than that."""
    if question.kind == "confirmation" or (
        question.kind == "detail" and question.slot not in _DATES
    ):
        return False
    first = reading.calls[0]
    answer = ConfirmationRequest.of(first)
    if answer is None or answer.action != "answer":
        return answer is None and first.unsure
    if question.kind == "detail" and answer.words and answer.when:
        return True
    used = words_of(" ".join([answer.when, answer.list_name, *answer.words]))
    return len(set(telling_words(text)) - set(used)) > 1


def stands_alone(reading: Understanding, question: Question) -> bool:
    """Whether it is a request with a subject of its own, and not the waiting one again."""
    request, waiting = TaskRequest.of(reading.calls[0]), question.calls[0].args
    is_a_guess = request and (reading.calls[0].unsure or request.action == "offer")
    if request is None or (is_a_guess and (question.kind == "choice" or not request.when)):
        return False
    subjects = [*request.titles, *request.targets]
    earlier = " ".join([*waiting.get("titles", []), *waiting.get("targets", [])])
    is_new = set(stems_of(" ".join(subjects))).isdisjoint(stems_of(earlier))
    is_named = any(read_reference(words).kind == "words" for words in subjects)
    return is_new and (is_named or request.action in ("read", "count"))
