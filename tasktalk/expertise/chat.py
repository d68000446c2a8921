"""The chat expert: small talk, and turns that are about the conversation itself."""

from typing import Literal

from pydantic import Field
from pydantic.json_schema import SkipJsonSchema

from tasktalk.expertise.base import Expert, Request, Result
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.turn import Turn
from tasktalk.services import lists, matching
from tasktalk.services.search import Filter
from tasktalk.sessions.state import Call


class ChatRequest(Request):
    action: Literal[
        "greet",
        "thanks",
        "bye",
        "help",
        "invite",
        "transfer",
        "off_topic",
        "negated",
        "unclear",
        "more",
        "again",
        "stop",
    ] = Field(
        description="invite: a new user; transfer: import or export; "
        "negated: told not to do something; more: go on; again: repeat the reply"
    )
    if_named: SkipJsonSchema[list[Call]] = []
    """Task calls that an off-topic message may be, if the person has what they name."""


class ChatExpert(Expert[ChatRequest]):
    name = "chat"
    description = "Everything that reads and changes no task: small talk, help, off-topic."
    request_model = ChatRequest

    def act(self, request: ChatRequest, turn: Turn) -> None:
        if request.action == "more" and turn.focus.next_page:
            turn.run(turn.focus.next_page)
        elif request.action == "again" and turn.before.results:
            turn.say_again()
        elif meant := next((call for call in request.if_named if _names_theirs(call, turn)), None):
            turn.run(meant)
        else:
            if request.action == "unclear":  # nothing was said, so the question stands
                turn.asked = turn.asked or turn.take_question()
            turn.tell(Result(outcome=f"chat.{request.action}"))

    def only_reads(self, request: ChatRequest) -> bool:
        return not request.if_named

    def is_whole(self, request: ChatRequest) -> bool:
        return request.action in ("thanks", "bye", "help", "more", "again", "negated")


def _names_theirs(call: Call, turn: Turn) -> bool:
    list_name, targets = call.args.get("list_name"), call.args.get("targets", [])
    if list_name and not lists.named_as_spoken(turn.scope, list_name):
        return False
    if any(read_reference(words).kind != "words" for words in targets):
        return False
    matches = (matching.match(turn.scope, words, Filter()) for words in targets)
    return all(match.rows and not match.weak for match in matches)
