"""Messages that mean something only as an answer, or beside the person's own names."""

import re

from tasktalk import languages
from tasktalk.expertise import which_person
from tasktalk.expertise.delegate import QueryAgent
from tasktalk.expertise.requests import (
    ChatRequest,
    ConfirmationRequest,
    SharingRequest,
    TaskRequest,
)
from tasktalk.expertise.task.selection import among
from tasktalk.router.interpreting.situation import Situation
from tasktalk.services import dates
from tasktalk.services.agents import store as agent_store
from tasktalk.services.tasks import lists, members, search
from tasktalk.services.text.stems import vocabulary, words_of
from tasktalk.sessions.state import ExpertCall

_OUR_WORDS = vocabulary("requests.about_tasks")
_WHICH = vocabulary("answers.which")
MAX_ANSWER_WORDS = 8
_SAYS_NOTHING = ("answer", "correct", "thanks", "greet", "off_topic")
_TAKING_BACK = re.compile(rf"(?i)^{languages.any_of('answers.taking_back')}[ ,،]+(I meant? )?")


def members_name(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """A bare name answers a question about sharing, whatever a brain took it for."""
    asked = now.question
    if asked is None or asked.slot == "list_name" or not SharingRequest.of(asked.calls[-1]):
        return calls
    housemates = members.housemates(now.scope)
    names = which_person.names_in(_TAKING_BACK.sub("", now.message), housemates)
    if not names or not all(which_person.fitted(name, housemates) for name in names):
        return calls
    return [ConfirmationRequest(action="correct", words=[", ".join(names)]).call()]


def choice_in_other_words(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """After "Which one?", a message that asks for nothing else may hold the answer."""
    asked, task = now.question, TaskRequest.of(calls[0])
    if not asked or asked.kind != "choice" or calls[1:]:
        return calls
    if task and task.action == "update" and task.changes.keys() <= {"person"}:
        is_own = not task.person or which_person.is_oneself(task.person)
        phrases = task.targets if is_own and not task.unset else []
    else:
        is_empty = calls[0].args.keys() == {"action"} and calls[0].args["action"] in _SAYS_NOTHING
        phrases = [now.message, *words_of(now.message)[:MAX_ANSWER_WORDS]] if is_empty else []
    options = search.by_ids(now.scope, asked.options)
    picks = {rows[0].id: one for one in phrases if len(rows := among(now.scope, options, one)) == 1}
    answer = ConfirmationRequest(action="answer", words=list(picks.values()))
    return [answer.call()] if len(picks) == 1 else calls


def question_for_an_agent(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """After "What shall I ask?", words that are no request of their own are the question."""
    asked = now.question
    if not asked or (asked.calls[0].expert, asked.slot) != (QueryAgent.name, "prompt"):
        return calls
    if all(call.args.get("action") in ("off_topic", "answer", "offer") for call in calls):
        return [ExpertCall(expert=QueryAgent.name, args={"prompt": now.message})]
    return calls


def whole_question(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """After "ask AGENT", all the rest of the message is the question, and none of it a command."""
    for place, call in enumerate(calls):
        name, prompt, sentence = (call.args.get(key, "") for key in ("agent", "prompt", "sentence"))
        if call.expert != QueryAgent.name or not name or not prompt:
            continue
        tail = now.message.partition(sentence or prompt)[2]
        if words_of(tail) and agent_store.called(agent_store.all_of(now.scope), name):
            start = now.message.find(prompt, now.message.find(name))
            whole = now.message[start:] if start > 0 else f"{prompt} {tail.strip()}"
            later = [one for one in calls[place + 1 :] if one.expert == QueryAgent.name]
            return calls if later else [*calls[:place], call.with_args(prompt=whole)]
    return calls


def question_about_a_list(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """For someone with a list called Bills, "which bills are left" asks about that list."""
    first, name, *_ = [*words_of(now.message), "", ""]
    is_unread = [call.args for call in calls] == [{"action": "off_topic"}]
    if is_unread and first in _WHICH and name and (home := lists.named_exactly(now.scope, name)):
        return [TaskRequest(action="read", list_name=home.name).call()]
    return calls


def about_tasks(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """A message about lists that has no action is not off-topic, and is told what can be done."""
    is_unread = [call.args for call in calls] == [{"action": "off_topic"}]
    if is_unread and not _OUR_WORDS.isdisjoint(words_of(now.message)):
        return [ChatRequest(action="unsupported").call()]
    return calls


def words_for_a_plug_in(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """The tagger marks only words of kinds that it knows, but a plug-in may ask for any."""
    asked = now.question
    asker = now.experts.get(asked.calls[0].expert) if asked and asked.kind == "detail" else None
    is_unread = calls[0].args == {"action": "answer"} or (
        calls[0].unsure and calls[0].expert == "task"
    )
    if asker and not asker.is_built_in and is_unread and not calls[1:]:
        return [ConfirmationRequest(action="answer", words=[now.message.strip(" .!۔")]).call()]
    return calls


def bare_date(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """A date alone, such as "by 5", is for the task that was just added or changed."""
    last = TaskRequest.of(now.focus.last_call)
    just_wrote = now.before.change_id and last and last.action in ("add", "update")
    is_unclear = all(call.unsure or call.args.get("action") == "off_topic" for call in calls)
    if now.question or not (just_wrote and is_unclear) or "?" in now.message:
        return calls
    if len(rows := now.tasks_in_focus) != 1:
        return calls
    try:
        dates.resolve(now.message, now.scope.now, search.due_of(now.scope, rows[0]))
    except dates.UnreadableDate:
        return calls
    return [ConfirmationRequest(action="correct", when=now.message).call()]


def restated_request(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    """A request said again in full, in answer to "what's missing?", keeps its other parts."""
    asked = now.question
    if asked is None or asked.kind != "detail":
        return calls
    waiting = asked.calls[0]
    for place, call in enumerate(calls):
        subjects = {"titles", "targets", "list_name"} & call.args.keys() - {asked.slot}
        is_same = all(call.args.get(key) == waiting.args.get(key) for key in {"action", *subjects})
        if call.expert == waiting.expert and is_same and call.args.get(asked.slot):
            merged = call.with_args(**waiting.args | call.args)
            kept_choices = {"priority", "unset", "another"} & waiting.args.keys() - call.args.keys()
            merged.unsure |= waiting.unsure and bool(kept_choices)
            return [*calls[:place], merged, *calls[place + 1 :]]
    return calls
