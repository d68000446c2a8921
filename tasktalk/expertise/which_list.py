"""Resolves the words for a list."""

from typing import NoReturn

from pydantic import Field

from tasktalk.expertise.base import Result
from tasktalk.expertise.references import points_at_a_list
from tasktalk.expertise.turn import ActingTurn
from tasktalk.services.tasks import lists, matching, members, search
from tasktalk.services.tasks.models import MAX_LIST_NAME_CHARS, MAX_LISTS, TaskList
from tasktalk.services.text import list_names
from tasktalk.storage.tables import ListRow


class ListResult(Result):
    list_name: str = ""
    lists: list[TaskList] = []
    open_counts: list[int] = []
    count: int = 0
    words: list[str] = []
    titles: list[str] = Field(default=[], exclude_if=lambda titles: not titles)


def talked_about(turn: ActingTurn) -> ListRow | None:
    return turn.scope.lists.get(turn.focus.list_id or 0)


def my_list(turn: ActingTurn) -> ListRow:
    if found := talked_about(turn):
        return found
    homes = {row.list_id for row in search.by_ids(turn.scope, turn.focus.task_ids)}
    return turn.scope.lists[homes.pop()] if len(homes) == 1 else turn.scope.default_list


def existing(turn: ActingTurn, words: str) -> ListRow:
    """Says so, and ends the call, if there is no such list."""
    exact = lists.named_as_spoken(turn.scope, words)
    if exact is None and (not words or points_at_a_list(words)):
        return my_list(turn)
    found = exact or lists.named_loosely(turn.scope, words)
    if found is None:
        turn.talk_about([], shown=True)
        every = [lists.view(row) for row in turn.scope.lists.values()]
        turn.stop(ListResult(outcome="list.not_found", words=[words], lists=every))
    turn.note("resolved", "list found by name", words=words, list=found.name)
    return found


def is_a_task_instead(turn: ActingTurn, words: str) -> bool:
    """In Urdu, "take rice off the list" can look like a request about "the rice list"."""
    if not words or lists.named_loosely(turn.scope, words):
        return False
    return bool(matching.titled(turn.scope, words, search.Filter()))


def destination(turn: ActingTurn, words: str) -> ListRow | str:
    """The list to put something on, or the name to make it under."""
    if found := lists.named(turn.scope, words):
        return found
    return my_list(turn) if points_at_a_list(words) else new_name(turn, list_names.respelt(words))


def shared_guess(turn: ActingTurn, words: str) -> ListResult | None:
    """The question to ask before putting something on a shared list that the words only suggest."""
    home = lists.named(turn.scope, words) if words else None
    if home is None or not lists.is_a_guess(home, words):
        return None
    if not (people := [user.called for user in members.audience(turn.scope, home)]):
        return None
    return ListResult(outcome="list.confirm_shared", list_name=home.name, words=people)


def namesake(turn: ActingTurn, words: str) -> ListRow | None:
    """The list that a new one of this name would clash with."""
    return lists.named_exactly(turn.scope, _tidy_name(words))


def new_name(turn: ActingTurn, words: str) -> str:
    if len(words) > MAX_LIST_NAME_CHARS:
        _refuse(turn, "list.name_too_long", MAX_LIST_NAME_CHARS)
    if len(turn.scope.lists) >= MAX_LISTS:
        _refuse(turn, "list.too_many", MAX_LISTS)
    return _tidy_name(words)


def _tidy_name(words: str) -> str:
    name = list_names.translation(words) or list_names.bare(words)
    return name.capitalize() if name.islower() else name


def made(turn: ActingTurn, home: ListRow | str) -> ListRow:
    if isinstance(home, ListRow):
        return home
    return lists.named_exactly(turn.scope, home) or lists.create(turn.scope, home)


def _refuse(turn: ActingTurn, outcome: str, limit: int) -> NoReturn:
    turn.stop(ListResult(outcome=outcome, count=limit))
