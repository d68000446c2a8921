"""The tools for what was deleted."""

from typing import Annotated

from pydantic import Field

from tasktalk.mcp.lists import WrittenList
from tasktalk.mcp.tool import Arguments, Tool, Write
from tasktalk.mcp.writing import WrittenTask
from tasktalk.services.tasks import deleted, lists, presenting
from tasktalk.services.transaction.scope import Scope


class Paging(Arguments):
    cursor: Annotated[str, Field(pattern=deleted.CURSOR)] | None = None


class Chosen(Write):
    id: int = Field(strict=True, ge=0, lt=10**18, description="From list_deleted")


def list_deleted(scope: Scope, asked: Paging) -> deleted.Deleted:
    """Find the tasks and lists that were deleted in the last 30 days."""
    return deleted.page(scope, asked.cursor)


def restore_task(scope: Scope, asked: Chosen) -> WrittenTask:
    """Bring a deleted task back."""
    task = presenting.view(scope, deleted.restore_task(scope, asked.id))
    return WrittenTask(task=task, request_id=asked.request_id)


def restore_list(scope: Scope, asked: Chosen) -> WrittenList:
    """Bring a deleted list back, with its tasks."""
    restored = lists.view(deleted.restore_list(scope, asked.id))
    return WrittenList(list=restored, request_id=asked.request_id)


TOOLS = (Tool(list_deleted), Tool(restore_task), Tool(restore_list))
