"""The chat expert: small talk, and turns that are about the conversation itself."""

from tasktalk.expertise.base import Result, Said
from tasktalk.expertise.requests import ChatRequest
from tasktalk.expertise.turn import ActingTurn, Expert


class ChatExpert(Expert[ChatRequest]):
    name = "chat"
    description = "Everything that reads and changes no task: small talk, help, off-topic."
    request_model = ChatRequest

    def act(self, request: ChatRequest, turn: ActingTurn) -> None:
        if request.notice:
            if request.notice != "too_many_requests":  # "try again" has to be possible
                turn.asked = turn.take_question()
            turn.tell(Said(outcome=f"chat.{request.notice}", words=request.words))
        elif request.action == "more" and turn.focus.next_page:
            turn.run(turn.focus.next_page)
        elif request.action == "again" and turn.before.results:
            turn.say_again()
        else:
            if request.action == "unclear":  # nothing was said, so the question stands
                turn.asked = turn.asked or turn.take_question()
            turn.tell(Result(outcome=f"chat.{request.action}"))

    def only_reads(self, request: ChatRequest) -> bool:
        return True

    def is_whole(self, request: ChatRequest) -> bool:
        return request.action in ("thanks", "bye", "help", "more", "again", "negated")
