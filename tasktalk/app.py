"""The one place that wires the parts together."""

import asyncio
from collections.abc import Iterable
from contextlib import suppress
from functools import cache
from typing import Any, Self

from tasktalk.adapters.voice import CallManager
from tasktalk.errors import TooFast
from tasktalk.expertise import registry
from tasktalk.expertise.plan.job import Planning
from tasktalk.expertise.turn import Expert
from tasktalk.llm import brain_endpoint
from tasktalk.plugins import kinds
from tasktalk.plugins.channel_manager import ChannelManager
from tasktalk.plugins.discovery import Plugins
from tasktalk.plugins.host import Parts
from tasktalk.router.acting import Actor
from tasktalk.router.announcer import Announcer
from tasktalk.router.brains.choice import make_brain
from tasktalk.router.formatting.text import TextFormatter
from tasktalk.router.formatting.voice import VoiceFormatter
from tasktalk.router.router import Router
from tasktalk.services.accounts import Accounts
from tasktalk.services.agents import queries
from tasktalk.services.call_limit import CallLimit
from tasktalk.services.destinations.apprise_sender import AppriseSender
from tasktalk.services.destinations.delivery import Delivery
from tasktalk.services.destinations.sender import Sender
from tasktalk.services.jobs.kind import JobKind
from tasktalk.services.jobs.runner import Runner
from tasktalk.services.links import Links
from tasktalk.services.push.sender import PushSender
from tasktalk.services.reminders.digest import Digest
from tasktalk.services.reminders.ringing import ImportedReminders, Reminder
from tasktalk.services.shopping.guessing import AisleGuess
from tasktalk.services.tasks.additions import Additions
from tasktalk.services.text.embeddings import Encoder
from tasktalk.services.transaction.feed_watcher import FeedWatcher
from tasktalk.services.transaction.rates import Rate
from tasktalk.services.vault import Vault
from tasktalk.settings import OWNER, Settings
from tasktalk.storage.database import Database
from tasktalk.storage.migrate import migrate
from tasktalk.storage.tables.destinations import PUSH


class App:
    def __init__(
        self,
        settings: Settings,
        *,
        experts: Iterable[Expert[Any]] = (),
        plugins: Iterable[type] = (),
    ) -> None:
        self.plugins = Plugins((kinds.kind_of(given), given) for given in plugins)
        self.plugins.check_choices(settings)
        self.settings = settings
        self.database = Database(settings)
        migrate(self.database)
        self.accounts = Accounts(settings, self.database)
        self.vault = Vault(settings)
        self.feed_watcher = FeedWatcher(self.database)
        self.encoder = Encoder()
        self.exporting = asyncio.Lock()
        """One export at a time: each takes much memory, and turns need the other threads."""
        known = registry.register(experts, has_cloud_brain=bool(brain_endpoint(settings)))
        known = {**known, **kinds.experts(self.plugins, known, self.encoder)}
        formatter_of = cache(lambda kind: kind(known))
        formatters = {kind.style: formatter_of(kind) for kind in (TextFormatter, VoiceFormatter)}
        self.announcer = Announcer(self.database, self.feed_watcher, formatters)
        actor = Actor(
            database=self.database,
            experts=known,
            formatters=formatters,
            encoder=self.encoder,
            rate=Rate("turns", settings.turns_per_minute),
        )
        brain = make_brain(settings, known, self.encoder, kinds.brain(self.plugins, settings))
        self.router = Router(brain, actor, self.announcer)
        speech = kinds.speech(self.plugins, settings)
        self.calls = CallManager(
            settings, self.router, self.accounts.authenticate, speech, CallLimit(self.database).hold
        )
        self.parts = Parts(
            settings=settings,
            assistant=self.router,
            database=self.database,
            accounts=self.accounts,
            links=Links(self.database, settings),
            calls=self.calls,
            formatter_of=formatter_of,
        )
        self.channels = ChannelManager(self.plugins, self.parts)
        push = PushSender(self.database, self.vault, settings.push_contact)
        senders: dict[str, Sender] = {
            "apprise": AppriseSender(),
            PUSH: push,
            **self.channels.senders,
        }
        self.delivery = Delivery(self.database, self.vault, senders, self.channels.word)
        self.jobs = Runner(self.database, self._job_kinds(), history_days=settings.history_days)

    def _job_kinds(self) -> list[JobKind]:
        return [
            Reminder(),
            ImportedReminders(),
            AisleGuess(self.encoder),
            Digest(),
            Additions(),
            Planning(self.database, self.vault, brain_endpoint(self.settings)),
            queries.Query(self.database, self.vault),
            queries.HoldEnding(),
            self.delivery,
        ]

    async def start_serving(self) -> None:
        """Models download and load in the background; text turns don't wait for them."""
        await self.accounts.ensure_user(OWNER)
        if self.settings.brain == "embedded":  # a cloud brain would be paid for it
            with suppress(TooFast):
                await self.router.warm_up(OWNER)
        self.jobs.start()
        self.encoder.start()
        self.calls.start()
        self.channels.start()

    async def wind_down(self) -> None:
        """Before a server stops, while its connections are still open."""
        self.router.wind_down()
        await self.calls.dismiss_all()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.calls.close()
        await self.jobs.close()
        await self.channels.close()
        await self.router.close()
        await self.database.close()
        await asyncio.to_thread(self.encoder.close)
