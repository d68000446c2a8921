"""Reads a brain's calls in the light of the conversation, before anything is written.

This is the last stage that sees the message itself. What it gives is what the experts act on.
"""

from tasktalk.router.interpreting import answers, plan_phrases, plans, repairs, retractions
from tasktalk.router.interpreting.situation import Situation
from tasktalk.router.understanding import Context, Understanding
from tasktalk.sessions.state import ExpertCall

RULES = (
    answers.members_name,
    answers.choice_in_other_words,
    plans.about_a_plan,
    answers.question_for_an_agent,
    answers.whole_question,
    answers.words_for_a_plug_in,
    answers.bare_date,
    repairs.resolve_fragments,
    answers.restated_request,
    retractions.retracted_tick,
    answers.question_about_a_list,
    answers.about_tasks,
)
"""Each takes the calls so far, and gives them back or gives others."""


def is_plain(context: Context, reading: Understanding) -> bool:
    """Whether no rule can apply, which saves most turns a read of the database."""
    is_clear = all(not call.unsure and call.expert in ("task", "list") for call in reading.calls)
    is_about_a_plan = plan_phrases.mentions_a_plan(context.said.text)
    return is_clear and context.state.open_question is None and not is_about_a_plan


def interpret(now: Situation, reading: Understanding) -> list[ExpertCall]:
    calls = reading.calls
    for rule in RULES:
        calls = rule(now, calls)
    return calls
