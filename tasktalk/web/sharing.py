"""Shares lists, and answers offers of them."""

from fastapi import APIRouter
from pydantic import BaseModel

from tasktalk.protocol import Json
from tasktalk.services.tasks import lists, offers, sharing
from tasktalk.services.tasks.models import TaskList
from tasktalk.services.transaction.scope import Scope
from tasktalk.web.caller import Caller, Deletion, Write
from tasktalk.web.tasks import parse_id

routes = APIRouter(tags=["sharing"])


class People(BaseModel):
    people: list[sharing.Person]


class Offers(BaseModel):
    offers: list[offers.Offer]


class Answer(Write):
    answer: offers.Answer


@routes.get("/lists/{list_id}/members")
async def read_members(list_id: str, caller: Caller) -> People:
    def read(scope: Scope) -> People:
        return People(people=sharing.people(scope, lists.get(scope, parse_id(list_id, "list"))))

    return await caller.read(read)


@routes.put("/lists/{list_id}/members/{member_id}", response_model=People)
async def share(list_id: str, member_id: str, caller: Caller, body: Write | None = None) -> Json:
    """Someone who has a list of that name is only `offered` it."""

    def add(scope: Scope) -> People:
        row = lists.get(scope, parse_id(list_id, "list"))
        sharing.share(scope, row, member_id)
        return People(people=sharing.people(scope, row))

    return await caller.write(body or Write(), add)


@routes.delete("/lists/{list_id}/members/{member_id}", response_model=People)
async def unshare(list_id: str, member_id: str, deletion: Deletion, caller: Caller) -> Json:
    """Removes a member, withdraws an offer or, given one's own id, leaves."""

    def remove(scope: Scope) -> People:
        row = lists.get(scope, parse_id(list_id, "list"))
        sharing.unshare(scope, row, member_id)
        return People(people=sharing.people(scope, row) if row.id in scope.lists else [])

    return await caller.write(deletion, remove)


@routes.get("/offers")
async def read_offers(caller: Caller) -> Offers:
    return await caller.read(lambda scope: Offers(offers=offers.pending(scope)))


@routes.post("/offers/{list_id}", response_model=TaskList)
async def answer_offer(list_id: str, body: Answer, caller: Caller) -> Json:
    key = parse_id(list_id, "offer")
    return await caller.write(body, lambda scope: offers.answer(scope, key, body.answer))
