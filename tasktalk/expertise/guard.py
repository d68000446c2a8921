"""Runs a plug-in expert, asking before it destroys and containing its failures."""

import logging
import traceback
from typing import Any

from sqlalchemy.exc import OperationalError

from tasktalk.expertise.base import PlugInResult, Request, Result
from tasktalk.expertise.turn import ActingTurn, Expert, PlugInError
from tasktalk.services import memories
from tasktalk.services.text.embeddings import NotEncodedError

log = logging.getLogger(__name__)


def act_guarded(expert: Expert[Any], turn: ActingTurn) -> None:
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


def confirm_as_worded(turn: ActingTurn, prompt: Result) -> None:
    """A plug-in names no tasks and may ask twice, so a yes covers only the prompt that it met."""
    call, asked = turn.call, prompt.model_dump(mode="json")
    if not (call.approved and asked in call.prompts):
        call.prompts = [*call.prompts, asked] if call.approved else [asked]
        call.approved = False
    turn.confirm(prompt)


def _act(expert: Expert[Any], request: Request, turn: ActingTurn) -> None:
    if expert.destroys(request) or (turn.call.unsure and not expert.only_reads(request)):
        confirm_as_worded(turn, expert.confirmation(request))
        turn.call.unsure = False
    told = len(turn.results)
    turn.memory = memories.load(turn.scope, expert.name)
    expert.act(request, turn)
    memories.save(turn.scope, expert.name, turn.memory)
    if len(turn.results) == told:
        raise ValueError("An expert must tell what happened.")
