import json
import subprocess
import sys
from contextlib import ExitStack

import httpx
from prometheus_client.parser import text_string_to_metric_families
from websockets.sync.client import connect

from tasktalk import metrics
from tasktalk.app import App
from tasktalk.services.jobs import queue
from tasktalk.settings import Settings
from tests.support.api import ORIGIN, client_for
from tests.support.fake_llms import FakeOpenAI
from tests.support.person import Person
from tests.support.server import Server
from tests.support.waiting import until

SCRAPER = "for-prometheus-" * 3
URL = f"{ORIGIN}/metrics"


def bearer(token):
    return {"Authorization": f"Bearer {token}"}


def total(response, name, **labels):
    samples = (
        one for kind in text_string_to_metric_families(response.text) for one in kind.samples
    )
    named = (one for one in samples if one.name == f"tasktalk_{name}")
    return sum(one.value for one in named if labels.items() <= one.labels.items())


async def test_only_the_owner_and_the_scraper_may_look(tmp_path):
    async with App(Settings(data_dir=tmp_path, metrics_token=SCRAPER)) as app:
        owner, ann = await client_for(app, "owner"), await client_for(app, "ann")
        assert (await owner.get(URL)).status_code == 200
        assert (await ann.get(URL)).status_code == 403
        assert (await ann.get(URL, headers=bearer(SCRAPER))).status_code == 200
        assert (await ann.get(URL, headers=bearer(SCRAPER[:-1]))).status_code == 401
        assert (await ann.get(URL, headers={"Authorization": ""})).status_code == 401
        assert (await owner.get("tasks", headers=bearer(SCRAPER))).status_code == 401


async def test_turns_stages_and_model_calls_are_counted_without_names(tmp_path):
    with FakeOpenAI() as fake:
        async with App(Settings(data_dir=tmp_path, **fake.settings)) as app:
            owner = await client_for(app, "owner")
            before = await owner.get(URL)
            fake.will(status=500)
            await (await Person.join(app, "zebedee")).say("add book the biopsy")
            after = await owner.get(URL)
    for name, labels in (
        ("turns_total", {"style": "text", "outcome": "task.added"}),
        ("turn_seconds_count", {}),
        ("stage_seconds_count", {"stage": "understand"}),
        ("stage_seconds_count", {"stage": "act"}),
        ("model_call_seconds_count", {"model": "cloud", "outcome": "failed"}),
        ("model_call_seconds_count", {"model": "embedded", "outcome": "ok"}),
    ):
        assert total(after, name, **labels) - total(before, name, **labels) == 1
    assert "biopsy" not in after.text
    assert "zebedee" not in after.text


async def test_a_job_is_overdue_until_it_is_tried(app):
    owner = await client_for(app, "owner")
    await app.database.write(lambda s: queue.add(s, "owner", "digest", {}, life_secs=1, at=0))
    before = await owner.get(URL)
    assert total(before, "job_overdue_seconds", kind="digest") > 3600
    tried = {"name": "job_seconds_count", "kind": "digest", "outcome": "failed"}
    app.jobs.start()

    async def is_counted():
        return total(await owner.get(URL), **tried) == total(before, **tried) + 1

    await until(is_counted)
    assert total(await owner.get(URL), "job_overdue_seconds") == 0


async def test_any_worker_answers_for_all(tmp_path):
    settings = {"SPEECH": "false", "LOG_FORMAT": "json", "METRICS_TOKEN": SCRAPER}
    settings["TURNS_PER_MINUTE"] = "0"
    environment = {f"TASKTALK_{name}": value for name, value in settings.items()}
    with Server(tmp_path, "--workers=2", **environment) as server, ExitStack() as calls:
        token = server.token()

        def ask(method, path, token=SCRAPER, **options):
            url = server.url + path
            return httpx.request(
                method, url, headers=bearer(token), trust_env=False, timeout=60, **options
            )

        def turns():
            lines = server.log.read_text().splitlines()
            told = (json.loads(line) for line in lines if line.startswith("{"))
            return [line["pid"] for line in told if line["message"] == "turn"]

        def both_have_served():
            ask("POST", "/api/owner/chat", token, json={"message": "hi biopsy"})
            return len(set(turns())) == 2

        await until(both_have_served)
        call = calls.enter_context(connect(f"ws://127.0.0.1:{server.port}/api/owner/voice"))
        call.send(json.dumps({"type": "start", "token": token, "sample_rate": 16000}))
        assert json.loads(call.recv())["type"] == "ready"
        for _ in range(6):
            scraped = ask("GET", "/metrics")
            assert (total(scraped, "turns_total"), total(scraped, "open_calls")) == (
                len(turns()),
                1,
            )
    for private in ("biopsy", token, SCRAPER):
        assert private not in server.log.read_text()


def test_a_dead_workers_turns_stay_and_its_calls_go():
    worker = "from tasktalk.metrics import *; OPEN_CALLS.inc(); TURNS.labels('text', 'x').inc()"
    with metrics.shared_by_workers():
        subprocess.run([sys.executable, "-c", worker], check=True)
        scraped = httpx.Response(200, content=metrics.exposition({}))
    assert (total(scraped, "turns_total"), total(scraped, "open_calls")) == (1, 0)
