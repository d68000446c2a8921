"""A brain that makes the calls it is told to, so that a test does not depend on a model."""

import asyncio

from tasktalk.router.understanding import Understanding
from tasktalk.services.tasks import search
from tasktalk.services.tasks import writes as task_writes
from tasktalk.services.tasks.models import TaskFields
from tasktalk.sessions.state import ExpertCall
from tests.support.person import Person


def _calls_to(expert):
    return lambda action, unsure=False, **args: ExpertCall(
        expert=expert, args={"action": action, **args}, unsure=unsure
    )


task, whole_list, answer, chat = map(_calls_to, ("task", "list", "confirmation", "chat"))
YES, NO, UNDO = answer("yes"), answer("no"), answer("undo")


def add(*titles, **args):
    return task("add", titles=list(titles), **args)


def complete(*targets, **args):
    return task("complete", targets=list(targets), **args)


def delete(*targets, **args):
    return task("delete", targets=list(targets), **args)


def update(*targets, **args):
    return task("update", targets=list(targets), **args)


def outcomes(reply):
    return [result["outcome"] for result in reply.results]


def titles(reply):
    return [one["title"] for result in reply.results for one in result.get("tasks", [])]


class ScriptedBrain:
    """A message that it was not taught is a task to add."""

    def __init__(self):
        self.readings, self.requests, self.contexts = {}, [], []
        self.gate = self.error = None

    def teach(self, *calls, language=None):
        """Gives a new message that means these calls."""
        text = f"message {len(self.readings)}"
        self.readings[text] = (list(calls), language)
        return text

    def hold(self):
        """It answers nothing until the event is set."""
        self.gate = asyncio.Event()
        return self.gate

    async def understand(self, context, request):
        self.requests.append(request)
        self.contexts.append(context)
        if self.gate:
            await self.gate.wait()
        if self.error:
            raise self.error
        text = context.said.text
        calls, language = self.readings.get(text, ([add(text)], None))
        return Understanding(calls=calls, brain="scripted", reason="taught", language=language)


class ScriptedPerson(Person):
    brain: ScriptedBrain

    @classmethod
    async def meet(cls, app, brain, user_id=None):
        person = await cls.join(app, user_id)
        person.brain = brain
        return person

    async def means(self, *calls, language=None, **fields):
        return await self.say(self.brain.teach(*calls, language=language), **fields)

    async def edits(self, title, **fields):
        """As from another device, outside the conversation."""
        task_id = (await self.tasks())[title].id
        await self.write(
            lambda s: task_writes.update(s, search.get(s, task_id), TaskFields(**fields))
        )
