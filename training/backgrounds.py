"""Give a sentence the account and the earlier request that it could have been said with."""

from collections.abc import Iterable
from dataclasses import replace
from random import Random

from tasktalk.router.account import Account
from training.markup import Clause, Sentence
from training.slots import frame_words, is_a_name, points

_ANY_LAST = ("add", "add", "add", "read", "read", "complete", "update", "delete", "lists")
_LAST_BY_QUESTION = {
    "confirmation": ("delete", "delete", "delete", "add", "complete", "update", "lists"),
    "choice": ("complete", "update", "delete"),
    "date": ("update", "update", "add"),
    "detail": ("add", "add", "add", "update", "complete", "delete", "list_create", "lists"),
}
_AGENT_ACTIONS = ("agents", "ask_agent", "agent_answer")


class Backgrounds:
    def __init__(self, sentences: Iterable[Sentence], random: Random) -> None:
        self._random = random
        self._accounts = [one.account for one in sentences if one.account] or [Account()]

    def fill(self, sentence: Sentence, as_written: Sentence | None = None) -> Sentence:
        """A dialogue's account already fits the words `as_written`, but not those swapped in."""
        random = self._random
        account = sentence.account or replace(random.choice(self._accounts), focus=())
        fitting = as_written.text if as_written and as_written.account else ""
        if not sentence.account and random.random() < 0.35:
            account = Account()  # a new user's, which has only what the message names
        for clause in sentence.clauses:
            account = self._with_names(account, clause, fitting)
        if random.random() < 0.06:
            account = Account()
        return replace(sentence, account=account, last=sentence.last or self._last(sentence))

    def _last(self, sentence: Sentence) -> str:
        first, random = sentence.clauses[0], self._random
        if sentence.asked:
            return random.choice(_LAST_BY_QUESTION[sentence.asked])
        if first.action == "also":
            is_a_thing = "t" in first.kinds
            return random.choice(("add",) * 5 + ("complete", "delete")) if is_a_thing else "read"
        if first.action == "correct":
            return random.choice(("add", "add", "add", "update", "complete", "read"))
        if first.action == "offer" or not (frame_words(first) or "w" in first.kinds):
            return random.choice(("", "", "", "update", "lists"))
        leans_on_the_last = any(part.kind == "g" and points(part.text) for part in first.parts)
        return random.choice(_ANY_LAST) if leans_on_the_last or random.random() < 0.5 else ""

    def _with_names(self, account: Account, clause: Clause, fitting: str) -> Account:
        for part in clause.parts:
            field = None if part.text in fitting else self._field(clause, part.kind, part.text)
            if field and self._random.random() < 0.8:
                name = self._title(part.text) if field in ("tasks", "repeats") else part.text
                account = replace(account, **{field: (*getattr(account, field), name)})
        return account

    def _field(self, clause: Clause, kind: str, text: str) -> str | None:
        """The part of an account that a span's words are likely to be in."""
        if kind in ("g", "k", "h", "b") and not points(text):
            is_a_repeat = clause.action in ("skip", "pause") or self._random.random() < 0.2
            return "repeats" if is_a_repeat else "tasks"
        if kind == "t":  # people add what they have already, and correct to another task
            is_existing = clause.action in ("correct", "also") and self._random.random() < 0.3
            is_a_twin = len(frame_words(clause)) > 1 and self._random.random() < 0.06
            return "tasks" if is_existing or is_a_twin else None
        if kind == "u" and clause.action in _AGENT_ACTIONS:
            return "agents"
        if kind in ("u", "q"):
            return "people" if is_a_name(text) or clause.action in ("share", "unshare") else None
        return "lists" if kind in ("l", "d") else None

    def _title(self, said: str) -> str:
        """People name a task by some of its words, and add words of their own."""
        random = self._random
        words = [word for word in said.split() if random.random() < 0.85] or said.split()
        other = random.choice(random.choice(self._accounts).tasks or ("",)).split()
        return " ".join(words + other[: random.choice((0, 0, 1, 2))])
