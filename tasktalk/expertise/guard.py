"""Runs a plug-in expert, with the care that built-in ones take for themselves."""

import logging
import traceback
from typing import TYPE_CHECKING, Any

from sqlalchemy.exc import OperationalError

from tasktalk.expertise.base import Expert, PlugInResult, Request, Result
from tasktalk.protocol import Json
from tasktalk.services import memories
from tasktalk.services.meaning import NotEncodedError
from tasktalk.sessions.state import Call

if TYPE_CHECKING:
    from tasktalk.expertise.turn import Turn

log = logging.getLogger(__name__)


class CallEnds(BaseException):
    """Not an Exception, so that a plug-in's `except Exception` can't swallow a question."""


class PlugInError(Exception):
    """Leaves the transaction, which is run again without the call."""

    def __init__(self, call: Call) -> None:
        self.call = call


def act_guarded(expert: Expert[Any], turn: "Turn") -> None:
    call = turn.call
    if call.amended() in turn.failed_calls:
        turn.stop(PlugInResult(outcome="plug_in.failed", plug_in=expert.name))
    # "No, Thursday" and "delete it" must not reach past this request to an earlier task.
    turn.focus.last_call, turn.focus.task_ids = None, []
    try:
        _act(expert, expert.request_in(call), turn)
    except (NotEncodedError, OperationalError, PlugInError):
        raise
    except Exception as error:
        frames = "".join(traceback.format_tb(error.__traceback__))
        # The error's message may hold the person's words.
        log.error("The expert %s failed with %s:\n%s", expert.name, type(error).__name__, frames)
        raise PlugInError(call) from None


def confirm_as_worded(turn: "Turn", prompt: Result) -> None:
    """A plug-in names no tasks and may ask twice, so a yes covers only the prompt that it met."""
    call, asked = turn.call, prompt.model_dump(mode="json")
    if not (call.approved and asked in call.prompts):
        call.prompts = [*call.prompts, asked] if call.approved else [asked]
        call.approved = False
    turn.confirm(prompt)


def _act(expert: Expert[Any], request: Request, turn: "Turn") -> None:
    if expert.destroys(request) or (turn.call.unsure and not expert.only_reads(request)):
        confirm_as_worded(turn, expert.confirmation(request))
        turn.call.unsure = False
    told = len(turn.results)
    turn.memory = memories.load(turn.scope, expert.name)
    expert.act(request, turn)
    memories.save(turn.scope, expert.name, turn.memory)
    if len(turn.results) == told:
        raise ValueError("An expert must tell what happened.")


def rehearse(expert: Expert[Any], result: Json, turn: "Turn") -> None:
    """A result that can't be worded fails its own call, and not the whole reply."""
    try:
        turn.word([result])
    except Exception as error:
        cause = type(error).__name__
        log.error("The expert %s can't word %s: %s", expert.name, result["outcome"], cause)
        raise PlugInError(turn.call) from None
