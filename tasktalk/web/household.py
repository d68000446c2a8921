"""The user's profile, the household's members, and invitations."""

from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field, StrictBool

from tasktalk.protocol import Json
from tasktalk.services.accounts import deletion, household, invitations, users
from tasktalk.services.accounts.models import Link, Name, Profile, Ticket
from tasktalk.services.reminders import digest
from tasktalk.services.tasks.models import Member
from tasktalk.services.transaction import feed
from tasktalk.services.transaction.scope import Scope
from tasktalk.storage.tables import UserRow
from tasktalk.web.caller import Caller, Deletion, Write

routes = APIRouter(tags=["household"])

TimeOfDay = Annotated[str, Field(pattern="^([01][0-9]|2[0-3]):[0-5][0-9]$")]


class ProfileChange(Write):
    name: Name | None = None
    confirm_deletes: StrictBool | None = None
    hears_of_additions: StrictBool | None = None
    digest_at: TimeOfDay | None = None


class NewMember(Write):
    name: Name


class Housemate(Member):
    signs_in: bool


class Household(BaseModel):
    members: list[Housemate]


class Invitations(BaseModel):
    invitations: list[Ticket]


class Deleted(BaseModel):
    """It names nobody, since an answer is kept for its `request_id`."""

    deleted: bool = True


@routes.get("/me")
async def read_profile(caller: Caller) -> Profile:
    return await caller.read(users.profile)


@routes.patch("/me", response_model=Profile)
async def change_profile(body: ProfileChange, caller: Caller) -> Json:
    def change(scope: Scope) -> Profile:
        if body.name and body.name != scope.user.name:
            household.rename(scope, body.name)
        if body.confirm_deletes is not None:
            scope.user.confirm_deletes = body.confirm_deletes
        if body.hears_of_additions is not None:
            scope.user.hears_of_additions = body.hears_of_additions
        if "digest_at" in body.model_fields_set:
            digest.set_time(scope, body.digest_at)
        feed.append(scope.session, [scope.user.id], "account")
        return users.profile(scope)

    return await caller.write(body, change, undoable=False)


@routes.delete("/me", response_model=Deleted)
async def delete_account(caller: Caller) -> Json:
    """With all its data, for good. Shared lists pass to another member. A repeat gets 401."""

    def delete(scope: Scope) -> Deleted:
        deletion.delete_account(scope)
        return Deleted()

    return await caller.write(Write(), delete, undoable=False)


@routes.get("/household")
async def read_household(caller: Caller) -> Household:
    """With the user. It is empty for a user who is not in it."""
    members = await caller.read(household.members)
    return Household(members=[_housemate(one) for one in members])


@routes.post("/household", status_code=201, response_model=Housemate)
async def add_member(body: NewMember, caller: Caller) -> Json:
    """For the owner only. The member has no sign-in, and can have tasks assigned to them."""
    return await caller.write(
        body,
        lambda scope: _housemate(household.add_without_sign_in(scope, body.name)),
        undoable=False,
    )


@routes.delete("/household/{member_id}", response_model=Deleted)
async def remove_member(member_id: str, body: Deletion, caller: Caller) -> Json:
    """For the owner only. It deletes the member's account."""
    if member_id == caller.user_id:
        return await delete_account(caller)

    def remove(scope: Scope) -> Deleted:
        deletion.remove_member(scope, member_id)
        return Deleted()

    return await caller.write(body, remove, undoable=False)


@routes.get("/invitations")
async def read_invitations(caller: Caller) -> Invitations:
    """Those that can still be used, without their codes."""
    found = await caller.read(lambda scope: invitations.views(scope.session, scope.user))
    return Invitations(invitations=found)


@routes.post("/invitations", status_code=201)
async def invite(caller: Caller, body: Write | None = None) -> Link:
    """Makes an invitation, which works once, for 7 days."""
    tokens = caller.app.accounts.tokens

    def create(scope: Scope) -> Ticket:
        return invitations.create(scope.session, tokens, scope.user, caller.device_id)

    ticket = await caller.write(body or Write(), create, undoable=False)
    return tokens.link("invite", Ticket(**ticket))


@routes.delete("/invitations/{invitation_id}", response_model=Ticket)
async def withdraw_invitation(invitation_id: str, body: Deletion, caller: Caller) -> Json:
    def withdraw(scope: Scope) -> Ticket:
        return invitations.withdraw(scope.session, scope.user, invitation_id)

    return await caller.write(body, withdraw, undoable=False)


def _housemate(user: UserRow) -> Housemate:
    return Housemate(id=user.id, name=user.called, signs_in=user.signs_in)
