"""Turns the calls that are about a drafted plan into one call to the plan expert.

A brain doesn't know a plan's items, so it takes "drop the stove" to be about a stored task.
"""

from dataclasses import dataclass

from tasktalk.expertise.plan.amending import best_fitting
from tasktalk.expertise.plan.models import EXPERT, Change, Shown, as_it_stands, showing
from tasktalk.expertise.plan.starting import is_drafting
from tasktalk.expertise.references import is_placeholder, points_at_a_list, read_reference
from tasktalk.protocol import Json
from tasktalk.router.interpreting import plan_phrases
from tasktalk.router.interpreting.situation import Situation
from tasktalk.services.plans import store as plan_store
from tasktalk.services.reminders import announced
from tasktalk.services.tasks import matching
from tasktalk.services.tasks.search import Filter
from tasktalk.services.text import list_names
from tasktalk.services.text.fuzzy import Fit
from tasktalk.services.text.stems import GLUE, words_of
from tasktalk.sessions.state import ExpertCall, Question

_CHANGES = ("delete", "complete", "update", "move", "snooze")
_SMALL_TALK = ("chat.thanks", "chat.greet", "chat.off_topic", "chat.negated")
_DETAILS = ("when", "priority", "notes", "new_title", "unset")


def about_a_plan(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    question = now.question
    asked = [call for call in question.calls if call.expert == EXPERT] if question else []
    if question and asked and question.kind == "confirmation":
        shown = Shown.model_validate(asked[-1].args["shown"])
        return _PlanReader(now, shown).answer(question, calls)
    kinds = [_kind(call) for call in calls]
    is_a_stray_yes = question is None and kinds == ["confirmation.yes"]
    command, is_on_the_plan = (
        plan_phrases.command(now.message),
        plan_phrases.is_on_the_plan(now.message),
    )
    if not (command or is_on_the_plan or is_a_stray_yes):
        return calls
    waiting = plan_store.waiting(now.scope)
    is_nothing_else = "plan.start" in kinds or kinds in (["chat.off_topic"], ["chat.unsupported"])
    is_nothing_else |= command == "apply" and kinds == ["task.read"]
    if command and (waiting or is_nothing_else or is_drafting(now.scope)):
        return [ExpertCall(expert=EXPERT, args={"action": "drop" if command == "drop" else "show"})]
    return _PlanReader(now, as_it_stands(waiting[0])).amend(calls) if waiting else calls


def _kind(call: ExpertCall) -> str:
    return f"{call.expert}.{call.args.get('action')}"


@dataclass
class _PlanReader:
    now: Situation
    shown: Shown

    def answer(self, question: Question, calls: list[ExpertCall]) -> list[ExpertCall]:
        """The plan is the open question."""
        command = plan_phrases.command(self.now.message, is_shown=True)
        if self.shown.latest_title and not plan_phrases.mentions_a_plan(self.now.message):
            command = command if command == "apply" else None  # "drop it" is the item just changed
        kinds = [_kind(call) for call in calls]
        if len(question.calls) > 1 or question.later:  # a yes or no is for the others too
            is_an_answer = not {"confirmation.yes", "confirmation.no"}.isdisjoint(kinds)
            return calls if is_an_answer else self.amend(calls)
        was_asked = self.now.said_at >= question.said_at
        if command == "drop" or (kinds == ["confirmation.no"] and command is None):
            return [showing(self.shown).amended(action="drop" if was_asked else "show")]
        if kinds == ["chat.more"]:
            start = self.shown.start + self.now.page_size
            self.shown.start = start if start < len(self.shown.draft.items) else 0
            return [showing(self.shown)]
        heard = [showing(self.shown)] if command else self.amend(calls)
        if heard and heard[0].expert == EXPERT:
            is_sure = not any(call.unsure for call in calls)
            agrees = command == "apply" or ("confirmation.yes" in kinds and is_sure)
            heard[0].approved = agrees and was_asked and question.heard
        return heard

    def amend(self, calls: list[ExpertCall]) -> list[ExpertCall]:
        """The plan's call comes first, and then those that are about something else."""
        if changes := plan_phrases.fixed_changes(self.now.message):
            return [self._call(changes)]
        others: list[ExpertCall] = []
        is_about_the_plan = False
        for call in calls:
            found, rest = self._sort(call)
            is_about_the_plan |= found is not None
            changes += found or []
            others += [rest] if rest else []
        return [self._call(changes), *others] if is_about_the_plan else others

    def _call(self, changes: list[Change]) -> ExpertCall:
        return showing(self.shown).amended(changes=[change.model_dump() for change in changes])

    def _sort(self, call: ExpertCall) -> tuple[list[Change] | None, ExpertCall | None]:
        """The part of a call that is about the plan, and the part that is not."""
        if call.expert == "task" and call.args["action"] in _CHANGES:
            return self._targeted(call)
        if _kind(call) in _SMALL_TALK:  # the plan is asked about again, so it stays open
            return ([Change(kind="unclear")], None) if self._names_an_item() else ([], call)
        if _kind(call) == "plan.show":
            return [], None
        ways = {"task": self._task, "list": self._list, "confirmation": self._fragment}
        changes = ways[call.expert](call.args) if call.expert in ways else None
        return changes, call if changes is None else None

    def _targeted(self, call: ExpertCall) -> tuple[list[Change] | None, ExpertCall | None]:
        args = call.args
        if not self._is_its_list(args):
            return None, call
        targets = args.get("targets") or [""]
        stored = [words for words in targets if self._is_a_stored_task(words)]
        is_removal = args["action"] in ("delete", "complete")
        is_unnamed = all(read_reference(words).kind == "one" or not words for words in targets)
        may_answer_a_reminder = not any(targets) or (is_unnamed and args["action"] == "complete")
        if may_answer_a_reminder and announced.is_unanswered(self.now.scope):
            return None, self._asking_first(call)
        if stored == targets or (args.get("due") and not any(targets)):
            return None, self._asking_first(call)
        if args.get("keep") or args.get("to_list") or (is_removal and not any(targets)):
            return [Change(kind="unclear")], None
        changes = [
            Change(kind="remove", words=words) if is_removal else self._edit(words, args)
            for words in targets
            if words not in stored
        ]
        return changes, self._asking_first(call.amended(targets=stored)) if stored else None

    def _asking_first(self, call: ExpertCall) -> ExpertCall:
        """An item that was already dropped must not cost a stored task that is worded alike."""
        return call.model_copy(update={"unsure": call.unsure or call.args["action"] == "delete"})

    def _edit(self, words: str, args: Json) -> Change:
        is_the_plan = self._names_the_plan(words)
        is_unnamed = not words or read_reference(words).kind in ("one", "many")
        if args.get("new_title") and (is_the_plan or is_unnamed):
            return Change(kind="rename", words=args["new_title"])
        return Change(kind="edit", words="" if is_the_plan else words, **_details(args))

    def _task(self, args: Json) -> list[Change] | None:
        if args["action"] in ("add", "offer") and self._is_its_list(args):
            return _additions(args.get("titles", []), args)
        return [] if self._names_the_plan(args.get("list_name", "")) else None

    def _list(self, args: Json) -> list[Change] | None:
        if args["action"] in ("read", "create"):
            return None
        if not self._is_its_list(args):
            words = args["list_name"]  # in Urdu, an item can look like a list's name
            is_an_item = best_fitting(self.shown.draft.items, words)[0] is Fit.WORDS
            return [Change(kind="unclear")] if is_an_item else None
        if args["action"] == "rename" and args.get("new_name"):
            return [Change(kind="rename", words=args["new_name"])]
        return [Change(kind="unclear")]

    def _fragment(self, args: Json) -> list[Change] | None:
        action, words = args["action"], args.get("words", [])
        if action == "undo":
            return [Change(kind="undo")] if self.shown.earlier else None
        if action in ("ask_first", "dont_ask"):
            return None
        if action == "also" and words:
            return _additions(words, args)
        unwanted = [*args.get("keep", []), *args.get("wrong", [])]
        if action == "yes" and "keep" in words_of(self.now.message) and unwanted:
            return [Change(kind="unclear")]  # to keep it in, or to keep it out?
        changes = [Change(kind="remove", words=plan_phrases.bare(one)) for one in unwanted]
        if details := _details(args):
            return changes + [Change(kind="edit", words=one, **details) for one in words or [""]]
        if words and changes:
            return changes + _additions(words, args)
        if words and not plan_phrases.LEAVING_OUT.isdisjoint(words_of(self.now.message)):
            return [Change(kind="remove", words=plan_phrases.bare(one)) for one in words]
        return [Change(kind="unclear")] if words or args.get("list_name") else changes

    def _names_an_item(self) -> bool:
        said = set(words_of(self.now.message)) - GLUE
        return any(said & set(words_of(item.title)) for item in self.shown.draft.items)

    def _is_its_list(self, args: Json) -> bool:
        words = args.get("list_name", "")
        return not words or points_at_a_list(words) or self._names_the_plan(words)

    def _names_the_plan(self, words: str) -> bool:
        said = set(words_of(words)) - GLUE
        is_its_name = list_names.spoken_key(words) == list_names.spoken_key(self.shown.draft.name)
        return is_its_name or (bool(said) and said <= plan_phrases.PLAN)

    def _is_a_stored_task(self, words: str) -> bool:
        """The plan's item wins, unless it fits only weakly and a stored task fits well."""
        reference = read_reference(words)
        if not words or reference.kind != "words" or self._names_the_plan(words):
            return False
        earlier = self.shown.earlier.items if self.shown.earlier else []
        if best_fitting([*self.shown.draft.items, *earlier], reference.words)[0] > Fit.WEAK:
            return False
        match = matching.match(self.now.scope, reference.words, Filter())
        return bool(match.rows) and not match.weak


def _details(args: Json) -> Json:
    given = {name: args[name] for name in _DETAILS if args.get(name)}
    if given.get("unset") == "lead":  # a plan's items have none
        del given["unset"]
    return given


def _additions(titles: list[str], args: Json) -> list[Change]:
    real = [title for title in titles if not is_placeholder(title)]
    added = [Change(kind="add", words=title, **_details(args)) for title in real]
    return added or [Change(kind="unclear")]
