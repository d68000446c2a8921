"""The confirmation expert's request and result."""

from typing import Literal

from pydantic import Field

from tasktalk.expertise.base import Request, Result, Words
from tasktalk.protocol import Json
from tasktalk.services.models import Priority


class ConfirmationRequest(Request):
    action: Literal["yes", "no", "answer", "correct", "also", "undo", "ask_first", "dont_ask"] = (
        Field(
            description="answer: to a which or what question; correct: 'no, I meant X'; "
            "also: 'and X too'; ask_first, dont_ask: the question before single deletes"
        )
    )
    words: list[Words] = Field([], description="The things, titles or names that were said")
    wrong: list[Words] = Field([], description="What the person takes back")
    keep: list[Words] = Field([], description="'Yes, but keep X'")
    when: Words = ""
    list_name: Words = ""
    priority: Priority | None = None

    def details(self) -> Json:
        """Those that were given, as arguments for another expert."""
        return self.model_dump(include={"when", "list_name", "priority"}, exclude_defaults=True)


class ConfirmationResult(Result):
    words: list[str] = []
    unlisted: int = Field(default=0, exclude_if=lambda count: not count)
    """How many more there are than `words` holds."""


def said(outcome: str, *words: str, unlisted: int = 0) -> ConfirmationResult:
    outcome = f"confirmation.{outcome}"
    return ConfirmationResult(outcome=outcome, words=list(words), unlisted=unlisted)
