"""The list expert."""

from tasktalk.expertise import which_list
from tasktalk.expertise.references import points_at_a_list
from tasktalk.expertise.requests import ListRequest, SharingRequest, TaskRequest
from tasktalk.expertise.task.adding import check_room
from tasktalk.expertise.task.models import about, plain
from tasktalk.expertise.task.selection import without
from tasktalk.expertise.turn import MAX_ITEMS, ActingTurn, Expert
from tasktalk.expertise.which_list import ListResult
from tasktalk.services.shopping import amounts
from tasktalk.services.tasks import copying, lists, members, search
from tasktalk.storage.tables import ListRow, TaskRow


class ListExpert(Expert[ListRequest]):
    name = "list"
    description = "Creates, names, renames, copies, resets, clears and deletes whole lists."
    request_model = ListRequest

    def act(self, request: ListRequest, turn: ActingTurn) -> None:
        turn.begin_request()
        turn.talk_about([], shown=True)
        turn.focus.next_page = None
        actions = {
            "create": _create,
            "read": _read,
            "rename": _rename,
            "clear": _clear,
            "delete": _delete,
            "copy": _copy,
            "reset": _reset,
            "add_to": _add_to,
        }
        actions[request.action](request, turn)

    def only_reads(self, request: ListRequest) -> bool:
        return request.action == "read"

    def is_whole(self, request: ListRequest) -> bool:
        needed = {
            "read": True,
            "rename": request.new_name,
            "copy": request.new_name,
            "add_to": request.to_list,
        }
        return bool(needed.get(request.action, request.list_name))


def _create(request: ListRequest, turn: ActingTurn) -> None:
    if not request.list_name or points_at_a_list(request.list_name):
        turn.need("list_name", ListResult(outcome="list.ask_name"))
    if twin := which_list.namesake(turn, request.list_name):
        _tell(turn, "exists", twin)
        return
    name = which_list.new_name(turn, request.list_name)
    if turn.call.unsure:
        turn.confirm(ListResult(outcome="list.confirm_create", list_name=name))
    _tell(turn, "created", lists.create(turn.scope, name))


def _read(request: ListRequest, turn: ActingTurn) -> None:
    if request.list_name:
        turn.run(TaskRequest(action="read", list_name=request.list_name).call())
        return
    rows, counts = turn.scope.lists.values(), search.open_counts(turn.scope)
    result = ListResult(
        outcome="list.listed",
        lists=[lists.view(row) for row in rows],
        open_counts=[counts.get(row.id, 0) for row in rows],
        count=len(rows),
    )
    turn.tell(result)


def _rename(request: ListRequest, turn: ActingTurn) -> None:
    row = _named_or_talked_about(request, turn)
    if row.is_default:
        turn.stop(ListResult(outcome="list.name_is_fixed", list_name=row.name))
    if not request.new_name:
        turn.need("new_name", ListResult(outcome="list.ask_name"))
    twin = which_list.namesake(turn, request.new_name)
    if twin and twin is not row:
        turn.stop(ListResult(outcome="list.exists", list_name=twin.name))
    old_name, name = row.name, which_list.new_name(turn, request.new_name)
    if user := lists.member_using(turn.scope, row, name):
        turn.stop(ListResult(outcome="sharing.name_in_use", list_name=name, words=[user.called]))
    if turn.call.unsure:
        turn.confirm(ListResult(outcome="list.confirm_rename", list_name=name, words=[old_name]))
    lists.rename(turn.scope, row, name)
    _tell(turn, "renamed", row, old_name)


def _copy(request: ListRequest, turn: ActingTurn) -> None:
    row = _named_or_talked_about(request, turn)
    if not request.new_name:
        turn.need("new_name", ListResult(outcome="list.ask_name"))
    if twin := which_list.namesake(turn, request.new_name):
        turn.stop(ListResult(outcome="list.exists", list_name=twin.name))
    name = which_list.new_name(turn, request.new_name)
    if turn.call.unsure:
        turn.confirm(ListResult(outcome="list.confirm_create", list_name=name))
    check_room(turn, lists.size(turn.scope, row))
    _tell(turn, "copied", copying.copy_list(turn.scope, row, name), row.name)


def _reset(request: ListRequest, turn: ActingTurn) -> None:
    row = _named_or_talked_about(request, turn)
    reopening = TaskRequest(
        action="reopen", targets=["all"], list_name=row.name, keep=request.keep, is_reset=True
    )
    turn.run(reopening.call())


def _add_to(request: ListRequest, turn: ActingTurn) -> None:
    """Ticked or not, without those that are open there already."""
    scope, source = turn.scope, _named_or_talked_about(request, turn)
    if not request.to_list:
        turn.need("to_list", ListResult(outcome="list.ask_to_list", list_name=source.name))
    if lists.size(scope, source) > turn.items_left:
        turn.stop(plain("too_many_items", count=MAX_ITEMS))
    home, rows = which_list.destination(turn, request.to_list), copying.originals(scope, source)
    rows, _ = without(scope, rows, request.keep)
    there = copying.open_things(scope, home) if isinstance(home, ListRow) else set()
    firsts: dict[tuple[str, int | None], TaskRow] = {}
    for row in rows:
        firsts.setdefault((amounts.key_of(row.title), row.parent_id), row)
    new = [row for (key, _), row in firsts.items() if key not in there]
    if not new:
        turn.stop(ListResult(outcome="list.nothing_new", list_name=source.name))
    titles = [row.title for row in new]
    if question := which_list.shared_guess(turn, request.to_list):
        turn.confirm(question.model_copy(update={"titles": titles}))
    if turn.call.unsure:
        turn.confirm(plain("offer", *titles))
    check_room(turn, len(new))
    added = copying.copy_tasks(scope, new, which_list.made(turn, home))
    turn.talk_about(added, shown=True)
    turn.focus.list_id = added[0].list_id
    turn.tell(about(scope, "copied", added))


def _clear(request: ListRequest, turn: ActingTurn) -> None:
    row = which_list.existing(turn, request.list_name)
    turn.run(
        TaskRequest(action="delete", targets=["all"], list_name=row.name, keep=request.keep).call()
    )


def _delete(request: ListRequest, turn: ActingTurn) -> None:
    if which_list.is_a_task_instead(turn, request.list_name):
        turn.run(TaskRequest(action="delete", list_name=request.list_name).call())
        return
    row = _named_or_talked_about(request, turn)
    if row.is_default or request.keep:
        _clear(request, turn)
        return
    if row.owner_id != turn.scope.user.id:
        owner = lists.owner(turn.scope, row).called
        turn.tell(ListResult(outcome="sharing.owner_deletes", list_name=row.name, words=[owner]))
        turn.run(SharingRequest(action="leave", list_name=row.name).call())
        return
    others = [user.called for user in members.others_on(turn.scope, row)]
    if others and not turn.call.approved:
        turn.tell(ListResult(outcome="sharing.goes_for_all", list_name=row.name, words=others))
    on_it = search.Filter(list_id=row.id, done=None)
    if rows := search.find_rows(turn.scope, on_it, limit=MAX_ITEMS):
        count, versions = search.count_and_versions(turn.scope, on_it)
        if count > MAX_ITEMS and request.asked_about != [count, versions]:
            turn.call.named = None
            turn.revise(request, asked_about=[count, versions])
        prompt = about(turn.scope, "", rows, count=count, unlisted=count - len(rows))
        turn.confirm(prompt.model_copy(update={"outcome": "list.confirm_delete"}), rows)
    else:
        turn.confirm(ListResult(outcome="list.confirm_delete_empty", list_name=row.name))
    lists.delete(turn.scope, row)
    turn.tell(ListResult(outcome="list.deleted", list_name=row.name))


def _named_or_talked_about(request: ListRequest, turn: ActingTurn) -> ListRow:
    if not request.list_name and which_list.talked_about(turn) is None:
        every = [lists.view(row) for row in turn.scope.lists.values()]
        turn.need("list_name", ListResult(outcome="list.ask_which", lists=every))
    row = which_list.existing(turn, request.list_name)
    turn.revise(request, list_name=row.name)  # a replay means this list, whatever is said next
    return row


def _tell(turn: ActingTurn, outcome: str, row: ListRow, *words: str) -> None:
    turn.focus.list_id = row.id
    turn.tell(ListResult(outcome=f"list.{outcome}", list_name=row.name, words=list(words)))
