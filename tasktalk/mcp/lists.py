"""The tools for lists."""

from pydantic import BaseModel, Field

from tasktalk.errors import NotFound
from tasktalk.mcp.tool import Arguments, Tool, Write, Written
from tasktalk.services.tasks import edits, lists, search
from tasktalk.services.tasks.models import ListDetails, ListKind, ListName, TaskList
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import ListRow


class NewList(Write):
    name: ListName
    kind: ListKind | None = Field(None, description="A shopping list has aisles")


class ChosenList(Write):
    list: ListName = Field(description="Its name, as list_lists gives it")


class Renaming(ChosenList):
    new_name: ListName


class CountedList(ListDetails):
    open_tasks: int


class Lists(BaseModel):
    lists: list[CountedList]


class WrittenList(Written):
    list: TaskList


def list_lists(scope: Scope, asked: Arguments) -> Lists:
    """Name the user's lists, with who shares each and how many open tasks it has."""
    counts = search.open_counts(scope)
    return Lists(
        lists=[
            CountedList(**details.model_dump(), open_tasks=counts.get(details.id, 0))
            for details in lists.details(scope)
        ]
    )


def add_list(scope: Scope, asked: NewList) -> WrittenList:
    """Make an empty list. If there is one of that name already, that is the answer."""
    return WrittenList(
        list=edits.add_list(scope, asked.name, asked.kind), request_id=asked.request_id
    )


def rename_list(scope: Scope, asked: Renaming) -> WrittenList:
    """Rename a list, for everyone who shares it."""
    renamed = edits.edit_list(scope, list_named(scope, asked.list).id, asked.new_name)
    return WrittenList(list=renamed, request_id=asked.request_id)


def copy_list(scope: Scope, asked: Renaming) -> WrittenList:
    """Make a new list with the same tasks, all open and undated."""
    copy = edits.copy_list(scope, list_named(scope, asked.list).id, asked.new_name)
    return WrittenList(list=copy, request_id=asked.request_id)


def delete_list(scope: Scope, asked: ChosenList) -> WrittenList:
    """Delete a list that the user owns and all its tasks, for everyone who shares it."""
    deleted = edits.delete_list(scope, list_named(scope, asked.list).id)
    return WrittenList(list=deleted, request_id=asked.request_id)


def list_named(scope: Scope, name: str) -> ListRow:
    """With nobody to ask, a near miss is suggested and never acted on."""
    if found := lists.named_exactly(scope, name):
        return found
    near = lists.named_loosely(scope, name)
    hint = f"The nearest is {near.name}." if near else "list_lists names them all."
    raise NotFound("error.no_list_called", name=name, hint=hint)


TOOLS = (
    Tool(list_lists),
    Tool(add_list, idempotent=True),
    Tool(rename_list, destructive=True, idempotent=True),
    Tool(copy_list),
    Tool(delete_list, destructive=True, idempotent=True),
)
