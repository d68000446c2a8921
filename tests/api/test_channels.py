"""A channel's long-running work and its deliveries."""

import asyncio

import pytest

from tasktalk.api import Channel, Refusal
from tasktalk.app import App
from tasktalk.services import news
from tasktalk.services.destinations import store as destination_store
from tasktalk.services.jobs import lookup
from tasktalk.services.leases import Lease
from tasktalk.settings import Settings
from tests.support.person import Person
from tests.support.waiting import until


async def test_run_starts_again_after_ever_longer_pauses(tmp_path, monkeypatch, caplog):
    monkeypatch.setattr("tasktalk.plugins.channel_manager.FIRST_PAUSE_SECS", 0.01)
    events = []

    class Shaky(Channel):
        name = "shaky"

        async def run(self):
            events.append("ran")
            if len(events) < 4:
                raise OSError("secret-key")
            try:
                await asyncio.Event().wait()
            finally:
                events.append("cancelled")

        async def close(self):
            events.append("closed")

    async with App(Settings(data_dir=tmp_path), plugins=[Shaky]) as app:
        app.channels.start()
        await until(lambda: len(events) == 4)

    assert events[3:] == ["ran", "cancelled", "closed"]
    assert [line.split()[6] for line in caplog.messages] == ["0.01", "0.02", "0.04"]
    assert "secret-key" not in caplog.text


async def test_one_worker_runs_it_and_another_takes_over(tmp_path, monkeypatch):
    runners, claims, claim = [], [], Lease._claim

    class Polling(Channel):
        name = "polling"

        async def run(self):
            runners.append(self)

    def noted_claim(lease, session):
        claims.append(claim(lease, session))
        return claims[-1]

    monkeypatch.setattr(Lease, "_claim", noted_claim)
    settings = Settings(data_dir=tmp_path)
    async with App(settings, plugins=[Polling]) as second:
        async with App(settings, plugins=[Polling]) as first:
            first.channels.start()
            await until(lambda: runners)
            second.channels.start()
            await until(lambda: False in claims)
            assert runners == [first.channels.channels["polling"]]
        await until(lambda: runners[-1] is second.channels.channels["polling"])


async def linked(app, channel):
    ann, links = await Person.join(app), app.parts.links
    host = app.channels.channels[channel].host
    await host.link(links.code_for((await ann.write(links.offer)).id), "hall")
    assert await host.user_at("hall") == ann.id
    await ann.write(lambda s: news.tell(s, news.News(results=[{"outcome": "destination.test"}])))
    return ann


async def last_try(person):
    [row] = await person.read(destination_store.rows)
    return row.tried_at and (row.failure or "sent")


@pytest.mark.parametrize(("error", "tries", "end"), [(OSError, 2, "sent"), (Refusal, 1, "refused")])
async def test_a_failed_delivery_is_tried_again_unless_refused(tmp_path, error, tries, end):
    addresses = []

    class Flaky(Channel):
        name = "flaky"

        async def deliver(self, address, reply):
            addresses.append(address)
            if len(addresses) == 1:
                raise error("no")

    async with App(Settings(data_dir=tmp_path), plugins=[Flaky]) as app:
        ann = await linked(app, "flaky")
        app.jobs.start()

        async def has_ended():
            return not await ann.read(
                lambda scope: lookup.count_open(scope, [destination_store.JOB])
            )

        await until(has_ended)
        assert (addresses, await last_try(ann)) == (["hall"] * tries, end)


async def test_news_waits_for_a_channel_that_is_off(tmp_path):
    class Screen(Channel):
        name = "screen"

    settings = Settings(data_dir=tmp_path)
    async with App(settings, plugins=[Screen]) as app:
        ann = await linked(app, "screen")
    async with App(settings) as ann.app:
        ann.app.jobs.start()
        assert await until(lambda: last_try(ann)) == "off"
        assert await ann.read(lambda scope: lookup.count_open(scope, [destination_store.JOB])) == 1
