"""Resolves whom a task is for, and finds a list that they can see it on."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from tasktalk.expertise import which_list, which_person
from tasktalk.expertise.requests import TaskRequest
from tasktalk.expertise.turn import ActingTurn
from tasktalk.expertise.which_list import ListResult
from tasktalk.protocol import Json
from tasktalk.services.tasks import lists, members, search, sharing
from tasktalk.storage.tables import ListRow, TaskRow, UserRow

HOUSEHOLD = "Household"
_WHO = ("person", "rota")


class _SharingQuestion(ListResult):
    changes: list[str]
    """What else a yes would change, in the person's words."""


@dataclass
class Assignment:
    users: list[UserRow] = field(default_factory=list)
    """More than one take turns."""
    strangers: list[str] = field(default_factory=list)
    """Names that are no member's."""
    names: list[str] = field(default_factory=list)
    """If there are strangers: all the names that were said."""

    @property
    def fields(self) -> Json:
        ids = [user.id for user in self.users]
        return {"assignee": ids[0]} | ({"rota": ids} if ids[1:] else {}) if ids else {}


def assignment(request: TaskRequest, turn: ActingTurn) -> Assignment:
    """Nobody is assigned unless every name is a member's."""
    if request.unset == "person" or not (request.rota or request.person):
        return Assignment()
    housemates = members.housemates(turn.scope)
    names = request.rota or which_person.names_in(request.person, housemates)
    found = {name: _meant(turn, name, housemates, request) for name in names}
    if strangers := [name for name in names if not found[name]]:
        return Assignment(strangers=strangers, names=names)
    return Assignment(list({user.id: user for users in found.values() for user in users}.values()))


def one(request: TaskRequest, turn: ActingTurn) -> str | None:
    """The id of the member whose tasks or history are asked about."""
    if not request.person or which_person.is_everyone(request.person):
        return None
    found = assignment(request, turn)
    if found.strangers:
        turn.stop(ListResult(outcome="sharing.unknown", words=found.strangers))
    if len(found.users) > 1:
        turn.need("person", ListResult(outcome="task.one_person", words=_names(found.users)))
    return found.users[0].id


def _meant(
    turn: ActingTurn, name: str, housemates: list[UserRow], request: TaskRequest
) -> list[UserRow]:
    if which_person.is_oneself(name):
        return [turn.scope.user]
    everyone = [turn.scope.user, *housemates]
    if which_person.is_a_pronoun(name) and housemates:
        return [_talked_about(turn, housemates)]
    if len(fitting := which_person.fitted(name, everyone)) > 1 and not request.rota:
        turn.need("person", ListResult(outcome="task.ask_person", words=_names(fitting)))
    return which_person.meant(name, everyone)


def _talked_about(turn: ActingTurn, housemates: list[UserRow]) -> UserRow:
    """Who "she" is: the member last named, or whose task it was, or the only other one."""
    focus = turn.before.focus
    last = TaskRequest.of(focus.last_call)
    rows = search.by_ids(turn.scope, focus.task_ids)
    titles = {word for row in rows for word in row.title.split()}
    for users in (
        which_person.fitted(last.person if last else "", housemates),
        [user for user in housemates if any(row.assignee == user.id for row in rows)],
        [user for user in housemates if user.called in titles],
        housemates,
    ):
        if len(users) == 1:
            return users[0]
    return turn.need("person", ListResult(outcome="task.ask_person", words=_names(housemates)))


def outsiders(turn: ActingTurn, home: ListRow | str, users: Sequence[UserRow]) -> list[UserRow]:
    others = [user for user in users if user is not turn.scope.user]
    if isinstance(home, str):
        return others
    return [user for user in others if members.standing(turn.scope, home, user.id) != "member"]


def sharable(turn: ActingTurn, home: ListRow | str, users: Sequence[UserRow]) -> ListRow | str:
    """To-do is private, so what is for someone else goes on Household."""
    if isinstance(home, ListRow) and home.is_default and outsiders(turn, home, users):
        return lists.named_exactly(turn.scope, HOUSEHOLD) or HOUSEHOLD
    return home


def ask_to_share(
    request: TaskRequest,
    turn: ActingTurn,
    homes: Iterable[ListRow | str],
    users: Sequence[UserRow],
    rows: Sequence[TaskRow] = (),
) -> None:
    """Returns once they may be put on those lists. It must be the call's first question."""
    existing = {home.id: home for home in homes if isinstance(home, ListRow)}.values()
    closed = [home for home in existing if outsiders(turn, home, users)]
    if not closed:
        return
    for home in closed:
        if home.owner_id != turn.scope.user.id:
            owner = lists.owner(turn.scope, home).called
            turn.stop(ListResult(outcome="task.cannot_share", list_name=home.name, words=[owner]))
    new = [user for user in users if any(outsiders(turn, home, [user]) for home in closed)]
    about: list[int | str] = [*(home.id for home in closed), *(user.id for user in new)]
    if request.asked_about != about:
        turn.call.named = None
    turn.revise(request, asked_about=about)
    changes = [said for name, said in request.changes.items() if rows and name not in _WHO]
    question = _SharingQuestion(
        outcome="task.confirm_share_and_change" if changes else "task.confirm_share",
        changes=changes,
        lists=[lists.view(home) for home in closed],
        words=_names(new),
        titles=[row.title for row in rows] or request.titles,
    )
    turn.confirm(question, rows)


def share(turn: ActingTurn, home: ListRow | str, users: Sequence[UserRow]) -> bool:
    """Makes the list if need be, and gives whether all of them are now on it."""
    row = which_list.made(turn, home)
    new = outsiders(turn, row, users)
    standings = [sharing.share(turn.scope, row, user.id) for user in new]
    for standing, outcome in (("member", "sharing.shared"), ("offered", "task.offered_first")):
        if named := [user for user, one in zip(new, standings, strict=True) if one == standing]:
            turn.tell(ListResult(outcome=outcome, list_name=row.name, words=_names(named)))
    return not outsiders(turn, row, users)


def _names(users: Iterable[UserRow]) -> list[str]:
    return [user.called for user in users]
