"""A loopback model that answers a plan's stages, and someone who asks it for plans."""

import json

from tasktalk.services.agents import store as agent_store
from tasktalk.services.agents.models import AgentFields
from tasktalk.services.transaction import feed
from tests.support.fake_llms import FakeOpenAI
from tests.support.person import Person
from tests.support.waiting import until

ITEMS = ["Book the campsite", "Pack the tent", "Test the stove"]
CAMPING = "Plan my camping trip for the 20th"


def stage(**decision):
    return json.dumps({"rationale": f"because of {next(iter(decision))}", **decision})


NAME, CHOICE, DATES = (
    stage(name="Camping trip"),
    stage(items=ITEMS),
    stage(days_before={"1": 30, "2": 1}),
)


class FakePlanner(FakeOpenAI):
    def answers(self, *texts):
        for text in texts:
            self.will(text=text)

    @property
    def prompts(self):
        return [asked.messages[-1][1] for asked in self.asked if not asked.tools]


class Camper(Person):
    async def sets_up(self, agent):
        fields = AgentFields(name="Sage", **agent)
        await self.write(lambda scope: agent_store.add(scope, fields, self.app.vault))

    async def news(self, style="text"):
        def all_of_it(scope):
            return self.app.announcer.between(scope, 0, feed.latest(scope.session, self.id), style)

        return await self.read(all_of_it)

    async def next_news(self):
        """Jobs run only during this wait, so a test decides what happens before it."""
        earlier = len(await self.news())

        async def later():
            return (await self.news())[earlier:]

        self.app.jobs.start()
        [item, *_] = await until(later)
        await self.app.jobs.close()
        return item

    async def plans(self, message=CAMPING):
        await self.say(message)
        return await self.next_news()
