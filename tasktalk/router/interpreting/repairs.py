"""Works out what fragments such as "no, Thursday" and "and butter too" ask for."""

from dataclasses import dataclass

from tasktalk.expertise import which_person
from tasktalk.expertise.confirmation.answers import keeping
from tasktalk.expertise.references import read_reference
from tasktalk.expertise.requests import ConfirmationRequest, ListRequest, Repair, TaskRequest
from tasktalk.expertise.task.open_items import are_counted
from tasktalk.expertise.task.selection import among
from tasktalk.protocol import Json
from tasktalk.router.interpreting.situation import Situation
from tasktalk.services import dates
from tasktalk.services.shopping import amounts
from tasktalk.services.tasks import lists, matching, members, search
from tasktalk.services.text.stems import stems_of
from tasktalk.sessions.state import ExpertCall, Question
from tasktalk.storage.tables import TaskRow

_READS = ("read", "count", "progress", "history", "time_left")
_ADDS = ("add", "offer")


def resolve_fragments(now: Situation, calls: list[ExpertCall]) -> list[ExpertCall]:
    resolved: list[ExpertCall] = []
    question, last = now.question, now.focus.last_call
    for call in calls:
        said = ConfirmationRequest.of(call)
        if said is None or not _is_fragment(said):
            resolved.append(call)
            if said is None and call.expert != "chat":
                question, last = None, call
            elif said and question and said.action in ("yes", "no", "answer"):
                last = last if said.action == "no" else question.calls[-1]
                question = None
            continue
        fragment = _Fragment(now, said, call.unsure, last)
        if question and question.kind != "confirmation":
            resolved.append(call.with_args(action="answer"))
        elif said.action == "also":
            resolved.append(fragment.extension(question) or call)
        elif question:
            resolved.append(fragment.in_place_of(question, fragment.corrected_calls(question)))
        elif resolved and resolved[-1] is last:  # it corrects a request that has yet to run
            resolved[-1] = last = fragment.redirected(last)
        else:
            resolved.append(fragment.correction() or call.with_args(action="correct"))
        question = None
    return resolved


def _is_fragment(said: ConfirmationRequest) -> bool:
    is_amended_yes = said.action == "yes" and bool(said.words or said.details())
    return is_amended_yes or said.action in ("correct", "also")


@dataclass(frozen=True)
class _Fragment:
    now: Situation
    said: ConfirmationRequest
    unsure: bool
    last: ExpertCall | None
    """The request that it leans on."""

    def extension(self, question: Question | None) -> ExpertCall | None:
        """For "and X too"."""
        said, last, task = self.said, self.last, TaskRequest.of(self.last)
        if last and last.expert == "sharing" and said.words and self._are_members(said.words):
            unanswered = [last.args.get("person", "")] if question else []
            return last.amended(person=", ".join([*unanswered, *said.words]))
        if not said.words:
            earlier = last if task and task.action in _READS else None
            return self._read_again(earlier) if said.details() else None
        if last and task and task.action not in _ADDS:
            if question and question.calls[-1].args == last.args:
                return self.in_place_of(question, [*question.calls, self._aimed(last)])
            if task.action in _READS and self._are_members(said.words):
                return last.amended(person=", ".join(said.words), seen=[], after="")
            if task.action not in _READS or task.targets:
                return self._aimed(last)
        if last and task and task.person and self._are_members(said.words):  # "and Zara too"
            again = last.amended(person=", ".join(said.words), another=True)
            return again.model_copy(update={"unsure": True})
        is_meant = task or self.now.focus.list_id or last is not self.now.focus.last_call
        adding = TaskRequest(action="add" if is_meant else "offer", titles=said.words)
        return adding.call(unsure=self.unsure).with_args(**said.details())

    def correction(self) -> ExpertCall | None:
        """For "no, X", after a request that has been carried out."""
        said, last, focus = self.said, self.last, self.now.focus
        if recount := self._recount():
            return recount
        if last is None or not (said.words or said.details()):
            return None
        action = last.args.get("action")
        if last.expert == "list" and focus.change_id and action in ("create", "rename"):
            return ListRequest(action="rename", new_name=self._name).call(unsure=self.unsure)
        if last.expert != "task":
            return self._repair(Repair(calls=[self.redirected(last)], takes_back="all"), sure=True)
        if self._names_another_person(last):
            if action in _READS or not focus.change_id:
                return self.redirected(last)
            giving = TaskRequest(action="update", person=", ".join(said.words), when=said.when)
            return giving.call(unsure=self.unsure, chosen={"": focus.task_ids})
        if action in _READS:
            return self._read_again(last)
        if action in _ADDS and (redated := self._redated_ids()):
            moving = TaskRequest(action="update", when=said.when)
            return moving.call(unsure=self.unsure, chosen={"": redated})
        if self._names_an_earlier_task():
            renaming = TaskRequest(action="update", targets=said.wrong, new_title=said.words[0])
            return renaming.call(unsure=True)
        # If the task was there already, a new date is for it, but other words are a new task.
        if action in _ADDS and not focus.change_id and (said.words or not focus.task_ids):
            return self.redirected(last)
        is_a_change = action in ("update", "move") and (not said.words or "new_title" in last.args)
        if action in _ADDS or (focus.change_id and is_a_change):
            return self._mended_fields(last)
        aimed = self._aimed(last)  # it hit the wrong task, so it is taken back there
        aimed = aimed.amended(list_name=said.list_name) if said.words else aimed.amended()
        wrong_ids = [row.id for row in self._wrong_rows()] or focus.task_ids
        return self._repair(Repair(calls=[aimed], takes_back=wrong_ids or "all"))

    def corrected_calls(self, question: Question) -> list[ExpertCall]:
        """The question's calls, amended. They ask again, since a correction is no yes."""
        said, scope, (*others, call) = self.said, self.now.scope, question.calls
        if not said.words and not said.details():
            return keeping(scope, question.calls, said.wrong)[0]
        named = search.by_ids(scope, call.named or {})
        wrong = {row.id for words in said.wrong for row in among(scope, named, words)}
        if said.words and wrong and not self._names_another_person(call):
            said.words[:0] = [row.title for row in named if row.id not in wrong]
        call = self.redirected(call)
        is_agreed = said.action == "yes" and call.args.get("action") in _ADDS
        return [*others, call.with_args(action="add") if is_agreed else call]

    def redirected(self, call: ExpertCall) -> ExpertCall:
        """A request that has written nothing, with the fragment's words in place of its own."""
        said = self.said
        if call.expert == "list":
            return call.amended(list_name=self._name)
        if call.expert == "sharing":  # as in "no, Tom" or "no, the work list"
            words = ", ".join(said.words)
            is_a_list = (
                words and not self._are_members([words]) and lists.named(self.now.scope, words)
            )
            given = (
                {"list_name": words}
                if is_a_list
                else {"person": words, "list_name": said.list_name}
            )
            return call.amended(**{name: value for name, value in given.items() if value})
        if call.expert != "task":
            return call
        if self._names_another_person(call):
            return call.amended(person=", ".join(said.words), rota=[], **said.details())
        if call.args["action"] not in _ADDS:
            return self._aimed(call)
        titles = call.args.get("titles", [])
        kept = [title for title in titles if said.wrong and title not in said.wrong]
        adding = call.amended(titles=[*kept, *said.words] or titles, **said.details())
        adding.unsure = self.unsure and said.priority is not None
        return adding

    def in_place_of(self, question: Question, calls: list[ExpertCall]) -> ExpertCall:
        repair = Repair(calls=calls, question_id=question.id)
        return self.said.model_copy(update={"action": "correct", "repair": repair}).call()

    @property
    def _name(self) -> str:
        return self.said.list_name or " ".join(self.said.words)

    def _are_members(self, names: list[str]) -> bool:
        housemates = members.housemates(self.now.scope)
        return all(which_person.fitted(name, housemates) for name in names)

    def _names_another_person(self, call: ExpertCall) -> bool:
        """As in "no, Zara", after a request that named Sam."""
        task, words = TaskRequest.of(call), self.said.words
        others = [name for name in words if not which_person.is_oneself(name)]
        return bool(task and (task.person or task.rota) and words) and self._are_members(others)

    def _repair(self, repair: Repair, *, sure: bool = False) -> ExpertCall:
        repair.change_id = self.now.focus.change_id
        request = self.said.model_copy(update={"action": "correct", "repair": repair})
        return request.call(unsure=self.unsure and not sure)

    def _aimed(self, call: ExpertCall) -> ExpertCall:
        """The same request for other tasks, with the details that came with them."""
        args, words = self.said.details(), self.said.words
        if "when" in args and not call.args.get("when"):
            args["due"] = args.pop("when")
        if "list_name" in args and call.args.get("to_list"):
            args["to_list"] = args.pop("list_name")
        if words:
            args = {"targets": words, "due": "", "state": None, "keep": [], "seen": []} | args
        return call.amended(**args).model_copy(update={"unsure": self.unsure})

    def _read_again(self, last: ExpertCall | None) -> ExpertCall:
        said, call = self.said, last or TaskRequest(action="read").call()
        given: Json = {"due": said.when, "list_name": said.list_name, "priority": said.priority}
        if said.words and lists.named(self.now.scope, said.words[0]):
            given["list_name"] = said.words[0]
        else:
            call = call.amended(targets=said.words)
        return call.amended(
            seen=[], after="", **{name: value for name, value in given.items() if value}
        )

    def _mended_fields(self, last: ExpertCall) -> ExpertCall | None:
        """The tasks are right, but their title, date, list or priority is not."""
        said = self.said
        if not (rows := self._wrong_rows()):
            return None
        mending = TaskRequest(
            action="update", when=said.when, to_list=said.list_name, priority=said.priority
        )
        if said.words and amounts.alone(said.words[0]) and are_counted(self.now.scope, rows):
            mending.amount = said.words[0]
        elif said.words and read_reference(said.words[0]).kind == "words":
            mending.new_title = self._retitled(rows[-1].title)
        if said.when and last.args["action"] in _ADDS and self._is_another_weekday(rows[0]):
            mending.when = f"every {said.when}"
        # In "peppers, red not green", nothing says that the last task is what is wrong.
        titles = stems_of(" ".join(row.title for row in rows))
        is_a_guess = (
            mending.new_title
            and said.wrong
            and set(stems_of(" ".join(said.wrong))).isdisjoint(titles)
        )
        calls = [mending.call(unsure=self.unsure or bool(is_a_guess))]
        if not said.words or len(rows) == 1:  # otherwise it has to ask which
            calls[0].chosen = {"": [row.id for row in rows]}
        if said.words[1:]:
            calls.append(last.amended(action="add", titles=said.words[1:], targets=[]))
        vacated = rows[0].list_id if said.list_name else None
        return self._repair(Repair(calls=calls, keeps_request=True, vacated_list_id=vacated))

    def _recount(self) -> ExpertCall | None:
        """In "3 cartons of milk, not 2", the words name an open item and its new amount."""
        amount = amounts.in_title(self.said.words[0]) if len(self.said.words) == 1 else None
        found = amount and matching.match(self.now.scope, amount.thing, search.Filter())
        if not (amount and found) or found.weak or len(found.rows) != 1:
            return None
        if not are_counted(self.now.scope, found.rows) or self.said.details():
            return None
        counting = TaskRequest(action="update", amount=amount.words)
        return counting.call(unsure=self.unsure, chosen={"": [found.rows[0].id]})

    def _wrong_rows(self) -> list[TaskRow]:
        rows = self.now.tasks_in_focus
        named = [row for words in self.said.wrong for row in among(self.now.scope, rows, words)]
        return named or rows

    def _redated_ids(self) -> list[int]:
        """In "no, Friday for the vet", the words pick one of the last reply's tasks."""
        said, scope = self.said, self.now.scope
        if not said.when or len(said.words) != 1 or said.wrong:
            return []
        results = (one for one in self.now.before.results if one["outcome"].startswith("task."))
        told = [task["id"] for result in results for task in result.get("tasks", [])]
        rows = among(scope, search.by_ids(scope, dict.fromkeys(told)), said.words[0])
        return [row.id for row in rows] if len(rows) == 1 < len(told) else []

    def _names_an_earlier_task(self) -> bool:
        """Whether the wrong words are the title of a task that the last request did not touch."""
        wrong = self.said.wrong
        if len(wrong) != 1 or len(self.said.words) != 1:
            return False
        ids = {row.id for row in matching.titled(self.now.scope, wrong[0], search.Filter())}
        was_just_said = self.last and wrong[0] in self.last.args.get("titles", [])
        return bool(ids) and not was_just_said and ids.isdisjoint(self.now.focus.task_ids)

    def _is_another_weekday(self, row: TaskRow) -> bool:
        """After "every Monday", "no, Tuesday" is about the series and not one occurrence."""
        try:
            rule = dates.resolve(f"every {self.said.when}", self.now.scope.now).repeat
        except dates.UnreadableDate:
            return False
        return all((one or "").startswith("FREQ=WEEKLY;BYDAY=") for one in (row.repeat, rule))

    def _retitled(self, title: str) -> str:
        """After "call Sam", "Pam, not Sam" changes only that word."""
        right = self.said.words[0]
        for wrong in self.said.wrong:
            at = title.lower().find(wrong.lower())
            if at >= 0 and right.split()[0].lower() not in title[:at].lower().split():
                return title[:at] + right + title[at + len(wrong) :]
        return right
