"""The sharing expert. It always asks first."""

from collections.abc import Sequence

from tasktalk.expertise import which_list, which_person
from tasktalk.expertise.references import points_at_a_list
from tasktalk.expertise.requests import SharingRequest
from tasktalk.expertise.turn import ActingTurn, Expert
from tasktalk.expertise.which_list import ListResult
from tasktalk.services.tasks import lists, members, sharing
from tasktalk.storage.tables import ListRow, UserRow


class SharingExpert(Expert[SharingRequest]):
    name = "sharing"
    description = "Shares a list with people of the household, stops that, or leaves one."
    request_model = SharingRequest

    def act(self, request: SharingRequest, turn: ActingTurn) -> None:
        row = _list(request, turn)
        turn.revise(request, list_name=row.name)
        turn.begin_request()
        turn.talk_about([], shown=True)
        turn.focus.list_id, turn.focus.next_page = row.id, None
        if row.is_default:
            turn.stop(_said("is_private", row))
        is_owner = row.owner_id == turn.scope.user.id
        is_about_oneself = which_person.is_oneself(request.person) or not (
            request.person or is_owner
        )
        if request.action == "leave" or (request.action == "unshare" and is_about_oneself):
            _leave(request, turn, row)
        elif not is_owner:
            turn.stop(_said("owner_only", row, [lists.owner(turn.scope, row)]))
        else:
            (_share if request.action == "share" else _unshare)(request, turn, row)

    def is_whole(self, request: SharingRequest) -> bool:
        return bool(request.person if request.action == "share" else request.list_name)


def reversed_as(turn: ActingTurn, reversal: sharing.Reversal) -> ListResult:
    if reversal.person.id != turn.scope.user.id:
        outcomes = {"member": "shared", "offered": "offered", "out": "unshared"}
    else:
        out = "cannot_rejoin" if reversal.was == "out" else "left"
        outcomes = {"member": "rejoined", "offered": "offer_is_back", "out": out}
    outcome = f"sharing.{outcomes[reversal.standing]}"
    return ListResult(outcome=outcome, list_name=reversal.list_name, words=[reversal.person.name])


def _list(request: SharingRequest, turn: ActingTurn) -> ListRow:
    """Unless it is named, To-do is not meant, since it can't be shared."""
    row = which_list.existing(turn, request.list_name)
    if not row.is_default or (request.list_name and not points_at_a_list(request.list_name)):
        return row
    others = [one for one in turn.scope.lists.values() if not one.is_default]
    if request.action != "share":
        shared = {list_id for _, list_id in members.others_with(turn.scope, turn.scope.lists)}
        others = [one for one in others if one.id in shared] or others
    if len(others) > 1:
        every = [lists.view(one) for one in others]
        turn.need("list_name", ListResult(outcome="list.ask_which", lists=every))
    return others[0] if others else row


def _share(request: SharingRequest, turn: ActingTurn, row: ListRow) -> None:
    if not (housemates := members.housemates(turn.scope)):
        turn.stop(_said("nobody", row))
    people = _people(request, turn, row, housemates, "ask_with")
    new = [user for user in people if members.standing(turn.scope, row, user.id) != "member"]
    if not new:
        turn.stop(_said("already_shared", row, people))
    _confirm(request, turn, "confirm_share", row, new)
    by_outcome: dict[str, list[UserRow]] = {}
    for user in new:
        try:
            outcome: str = sharing.share(turn.scope, row, user.id)
        except sharing.NoRoom:
            outcome = "no_room"
        by_outcome.setdefault("shared" if outcome == "member" else outcome, []).append(user)
    for outcome, users in by_outcome.items():
        turn.tell(_said(outcome, row, users))


def _unshare(request: SharingRequest, turn: ActingTurn, row: ListRow) -> None:
    people = members.audience(turn.scope, row)
    if not people:
        turn.stop(_said("not_shared", row))
    if request.person:
        named = which_person.fitted(request.person, members.housemates(turn.scope))
        if named and not any(user in people for user in named):
            turn.stop(_said("not_shared_with", row, named))
        people = _people(request, turn, row, people, "ask_without")
    _confirm(request, turn, "confirm_unshare", row, people)
    for user in people:
        sharing.unshare(turn.scope, row, user.id)
    turn.tell(_said("unshared", row, people))


def _leave(request: SharingRequest, turn: ActingTurn, row: ListRow) -> None:
    if row.owner_id == turn.scope.user.id:
        turn.stop(_said("is_yours", row))
    _confirm(request, turn, "confirm_leave", row, [lists.owner(turn.scope, row)])
    sharing.unshare(turn.scope, row, turn.scope.user.id)
    turn.tell(_said("left", row))


def _people(
    request: SharingRequest, turn: ActingTurn, row: ListRow, among: list[UserRow], question: str
) -> list[UserRow]:
    names = which_person.names_in(request.person, among)
    meant = {name: which_person.meant(name, among) for name in names}
    if names and all(meant.values()):
        return list({user.id: user for users in meant.values() for user in users}.values())
    unknown = [name for name in names if not (meant[name] or which_person.fitted(name, among))]
    if unknown and not turn.call.approved:
        turn.tell(ListResult(outcome="sharing.unknown", words=unknown))
    if len(among) > 1:
        turn.need("person", _said(question, row, among))
    return among  # the only one it can be, whom the confirmation names


def _confirm(
    request: SharingRequest,
    turn: ActingTurn,
    question: str,
    row: ListRow,
    people: Sequence[UserRow],
) -> None:
    """A yes counts only while the names still mean the list and the people that they did."""
    about: list[int | str] = [row.id, *(user.id for user in people)]
    if request.asked_about != about:
        turn.call.named = None
    turn.revise(request, asked_about=about)
    turn.confirm(_said(question, row, people))


def _said(outcome: str, row: ListRow, people: Sequence[UserRow] = ()) -> ListResult:
    names = [user.called for user in people]
    return ListResult(outcome=f"sharing.{outcome}", list_name=row.name, words=names)
