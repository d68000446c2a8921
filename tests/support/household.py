"""People of one household, in an App in this process."""

from tasktalk.services.tasks import lists, sharing
from tasktalk.storage.tables import UserRow
from tests.support.person import Person


async def housemate(app, name):
    person = await Person.join(app, name.lower().replace(" ", "-"))

    def admit(session):
        user = session.get_one(UserRow, person.id)
        user.name, user.in_household = name, True

    await app.database.write(admit)
    return person


async def share(owner, name, *people):
    for person in people:
        await owner.write(
            lambda s, to=person.id: sharing.share(s, lists.named_exactly(s, name), to)
        )
