"""A user who talks to an App in this process."""

import uuid
from datetime import datetime
from zoneinfo import ZoneInfo

from tasktalk.protocol import Utterance
from tasktalk.services.tasks import lists, presenting, search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.services.transaction.scope import Scope

ZONE = "Europe/London"
NOW = datetime(2028, 6, 7, 10, tzinfo=ZoneInfo(ZONE))  # a Wednesday


class Person:
    def __init__(self, app, user_id):
        self.app = app
        self.id = user_id
        self.now = NOW
        self.conversation_id = None

    @classmethod
    async def join(cls, app, user_id=None):
        person = cls(app, user_id or uuid.uuid4().hex)
        await app.accounts.ensure_user(person.id)
        return person

    def utterance(self, text, **fields):
        usual = {"conversation_id": self.conversation_id, "timezone": ZONE, "sent_at": self.now}
        return Utterance(user_id=self.id, text=text, **usual | fields)

    async def say(self, text, **fields):
        reply = await self.app.router.respond(self.utterance(text, **fields))
        self.conversation_id = reply.conversation_id
        return reply

    async def write(self, work):
        def sealed(session):
            scope = Scope(session, self.id, writing=True, timezone=ZONE, now=self.now)
            answer = work(scope)
            scope.journal.seal()
            return answer

        return await self.app.database.write(sealed)

    async def read(self, work):
        return await self.app.database.read(lambda s: work(Scope(s, self.id, now=self.now)))

    async def has(self, *titles, on="To-do", **fields):
        def add(scope):
            home = lists.named_exactly(scope, on) or lists.create(scope, on)
            new = [(home, TaskFields(title=title, **fields)) for title in titles]
            return presenting.views(scope, task_writes.add(scope, new))

        return await self.write(add)

    async def tasks(self):
        """By title, finished ones too."""
        everything = search.Filter(done=None)
        found = await self.read(lambda s: presenting.views(s, search.find_rows(s, everything)))
        return {task.title: task for task in found}

    async def open_titles(self):
        return [title for title, task in (await self.tasks()).items() if not task.done]

    async def lists(self):
        return await self.read(lambda scope: [row.name for row in scope.lists.values()])
