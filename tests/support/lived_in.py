"""A household that has left something in every table, and ways to look at all of them."""

import time
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from sqlalchemy import select

from tasktalk.backup import files, restoring
from tasktalk.backup.copying import TABLES
from tasktalk.errors import Unauthenticated
from tasktalk.services import memories
from tasktalk.services.accounts import deletion
from tasktalk.services.agents import store as agent_store
from tasktalk.services.agents.models import AgentFields
from tasktalk.services.plans import store as plan_store
from tasktalk.services.plans.models import Draft, Item
from tasktalk.services.push import vapid
from tasktalk.services.reminders import digest
from tasktalk.services.transaction.rates import Rate
from tasktalk.storage.tables import DutyRow, SeatRow
from tests.support.dav import Dav, todo
from tests.support.household import housemate, share
from tests.support.moving import bring_in
from tests.support.person import ZONE, Person

SECRET = "a secret for tests, which guards nothing"
AGENT_KEY = "a-key-for-tests"
CHAT = ("telegram", "1001")


@dataclass(frozen=True)
class Traces:
    """What Ann holds, outside the database."""

    token: str
    conversation_id: str


async def fill(app):
    """Ann shares Shopping with Sam. She has ticked off the milk, and is asked about a delete."""
    ann, sam = await housemate(app, "Ann"), await housemate(app, "Sam")
    ann.now = sam.now = datetime.now(ZoneInfo(ZONE))
    await _keep_lists(ann, sam)
    await ann.write(lambda scope: _set_up(scope, app))
    await _link_a_chat(ann)
    await _use_a_task_app(ann)
    await vapid.server_key(app.database)
    await app.accounts.invite()
    await app.accounts.revoke_tokens(sam.id)
    await app.accounts.issue_code(sam.id)
    signed_in = await app.accounts.redeem_code(await app.accounts.issue_code(ann.id), "Phone")
    await (await Person.join(app, "gone")).write(deletion.delete_account)
    await ann.say("mark milk as done", request_id="ticked")
    assert (await ann.say("delete the rent task")).awaiting == "confirmation"
    return Traces(signed_in.token, ann.conversation_id)


async def _keep_lists(ann, sam):
    due = (ann.now + timedelta(days=3)).replace(hour=9, minute=0, second=0, microsecond=0)
    timing = {"due": due.isoformat(), "repeat": "FREQ=WEEKLY", "lead_minutes": 30}
    await ann.has("bins", notes="The green one 🗑", priority="high", assignee=ann.id, **timing)
    await ann.has("rent", due=due.date().isoformat())
    await ann.has("milk", "دودھ پتی", on="Shopping")
    await ann.has("tofu", on="Shopping", aisle="frozen", labels=["vegan"])
    await ann.has("tent", on="Camping")
    await sam.has("stove", on="Camping")
    await share(ann, "Shopping", sam)
    await share(ann, "Camping", sam)  # an offer, as Sam has one
    await sam.has("eggs", on="Shopping")
    await bring_in(sam, "Title\nimported\n")


def _set_up(scope, app):
    agent_store.add(
        scope, AgentFields(name="Sage", provider="openai", model="m", key=AGENT_KEY), app.vault
    )
    plan_store.keep(scope, "0" * 32, Draft(name="Party", items=[Item(title="Bake a cake")]))
    memories.save(scope, "habits", {"streak": 3})
    digest.set_time(scope, "07:30")
    Rate("turns", 100).spend(scope)
    # These two exist only while a worker runs.
    scope.session.add(SeatRow(id="seat", user_id=scope.user.id, expires_at=time.time() + 30))
    scope.session.add(DutyRow(name="telegram", holder="worker", expires_at=time.time() + 15))


async def _use_a_task_app(person):
    async with await Dav.signed_in(person) as dav:
        await dav.request("MKCALENDAR", "garden/")
        await dav.put("garden/hedge.ics", todo("hedge", "SUMMARY:hedge", "LOCATION:By the gate"))


async def _link_a_chat(person):
    links = person.app.parts.links
    ticket = await person.write(links.offer)
    await links.link(*CHAT, links.code_for(ticket.id))
    await person.write(links.offer)
    with suppress(Unauthenticated):
        await links.link("telegram", "1002", "a wrong code")


async def everything(app):
    """Each table's rows, by its name."""

    def read(session):
        run = session.connection().execute
        rows = {table.name: run(select(table)).mappings() for table in TABLES}
        return {name: sorted(map(dict, found), key=repr) for name, found in rows.items()}

    return await app.database.read(read)


async def restore(app, path):
    with files.read(path, app.settings.data_dir) as file:
        return await restoring.restore(app.settings, app.database, file)
