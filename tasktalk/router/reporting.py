"""Tells the log and the metrics of a turn: names and timings, and none of its words."""

import logging
import time

from tasktalk import metrics
from tasktalk.errors import Refusal, Unavailable
from tasktalk.router.acting import Acted, Actor, Plan

log = logging.getLogger(__name__)


async def act_and_report(actor: Actor, plan: Plan) -> Acted:
    began, outcomes = time.monotonic(), ["error"]
    try:
        acted = await actor.act(plan)
        outcomes = [result["outcome"] for result in acted.reply.results] or ["nothing"]
    except Refusal as refusal:
        outcomes = ["unavailable" if isinstance(refusal, Unavailable) else "refused"]
        raise
    finally:
        _report(plan, outcomes, time.monotonic() - began)
    return acted


def _report(plan: Plan, outcomes: list[str], act_secs: float) -> None:
    style, understand_secs = plan.utterance.style, plan.understood_in_ms / 1000
    metrics.TURNS.labels(style, outcomes[0]).inc()
    metrics.TURN_SECONDS.labels(style).observe(understand_secs + act_secs)
    metrics.STAGE_SECONDS.labels("understand").observe(understand_secs)
    metrics.STAGE_SECONDS.labels("act").observe(act_secs)
    facts = {
        "style": style,
        "outcomes": list(dict.fromkeys(outcomes)),
        "brain": plan.understanding.brain,
        "model_calls": plan.understanding.model_calls,
        "understand_ms": round(1000 * understand_secs, 1),
        "act_ms": round(1000 * act_secs, 1),
    }
    log.info("turn", extra={"facts": facts})
