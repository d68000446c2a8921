import asyncio
import shutil
import sqlite3
from contextlib import closing
from importlib.metadata import EntryPoint, EntryPoints

import pytest

from tasktalk.doctor import providers
from tasktalk.plugins import discovery
from tasktalk.settings import Settings
from tests.support.fake_google import FakeGoogle
from tests.support.fake_llms import KEY, FakeAzure, FakeGemini, FakeOpenAI
from tests.support.fake_telegram import TOKEN, ApiError, FakeTelegram


def problems(output):
    """Each with the line of its cure."""
    lines = output.splitlines()
    return [f"{one} {lines[at + 1]}" for at, one in enumerate(lines) if one.startswith("problem")]


def test_before_the_first_start_nothing_is_made_or_downloaded(run, tmp_path, monkeypatch):
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    code, output = run("doctor", speech=True)
    assert (code, output.count("is not downloaded yet")) == (0, 3)
    assert list(tmp_path.iterdir()) == []


def test_a_sound_installation_is_left_as_it_is(run, tmp_path, database_url):
    run("token", "ann", database_url=database_url or "")
    before = {file: file.read_bytes() for file in (tmp_path / "data").iterdir()}
    code, output = run("doctor")
    assert (code, "in format 0002, this release's" in output) == (0, True)
    assert {file: file.read_bytes() for file in (tmp_path / "data").iterdir()} == before


def test_all_bad_and_misspelt_settings_are_named_without_their_values(run):
    code, output = run("doctor", brian_key="hunter2", jwt_secret="hunter2", max_calls=0, ntfy="on")
    misspelt, short, none = problems(output)
    assert "Did you mean TASKTALK_BRAIN_KEY?" in misspelt
    assert "TASKTALK_JWT_SECRET" in short
    assert "TASKTALK_MAX_CALLS" in none
    assert "warning  Settings: TASKTALK_NTFY" in output
    assert (code, "hunter2" in output) == (1, False)


def test_a_full_disk_a_cut_secret_a_newer_database_and_a_broken_plug_in(run, tmp_path, monkeypatch):
    run("token", "ann")
    with closing(sqlite3.connect(tmp_path / "data" / "tasktalk.db", isolation_level=None)) as file:
        file.execute("UPDATE alembic_version SET version_num = '9999'")
    (tmp_path / "data" / "jwt-secret").write_text("cut")
    full = shutil.disk_usage(tmp_path)._replace(free=0)
    monkeypatch.setattr(shutil, "disk_usage", lambda _: full)
    broken = EntryPoint("pigeon", "no_such_module:Pigeon", "tasktalk.channels")
    monkeypatch.setattr(discovery, "entry_points", lambda: EntryPoints([broken]))
    code, output = run("doctor")
    cures = ("Free some space", "Restore it", "Upgrade TaskTalk", "uninstall its package")
    assert [cure in one for cure, one in zip(cures, problems(output), strict=True)] == [True] * 4
    assert code == 1


def test_a_database_that_cannot_be_opened(run, tmp_path):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "tasktalk.db").write_text("my diary " * 100)
    assert "tasktalk restore" in problems(run("doctor")[1])[0]
    _, output = run("doctor", database_url=f"postgresql://ann:hunter2@/tasks?host={tmp_path}")
    assert "correct TASKTALK_DATABASE_URL" in problems(output)[0]
    assert "hunter2" not in output


def test_by_default_no_provider_is_asked():
    assert providers.check(Settings(google_key="unused", brain_key="unused")) == []


@pytest.mark.parametrize("kind", [FakeGemini, FakeOpenAI, FakeAzure])
def test_a_brain_is_asked_once_and_its_refusal_has_a_cure(kind):
    with kind() as fake:
        for status, cure in {200: "", 401: "BRAIN_KEY, and", 404: "_MODEL", 429: "quota"}.items():
            fake.will(("say", {"words": "OK"}), status=status)
            [found] = providers.check(Settings(**fake.settings))
            assert (found.verdict == "ok", cure in found.cure) == (status == 200, True)
            assert KEY not in str(found)
        fake.will(text="OK")
        assert providers.check(Settings(**fake.settings))[0].fact == "It called no tool."
        assert len(fake.asked) == 5


async def test_googles_services_are_tried():
    async with FakeGoogle() as fake:
        settings = Settings(**fake.settings)
        found = await asyncio.to_thread(providers.check, settings)
        assert [one.verdict for one in found] == ["ok", "ok"]
        assert (len(fake.heard), len(fake.said)) == (1, 1)
        fake.fails_after = 0
        found = await asyncio.to_thread(providers.check, settings)
        assert found[0].verdict == "problem"


def test_the_bots_token_is_tried_and_never_shown(monkeypatch):
    with FakeTelegram() as fake:
        monkeypatch.setenv("TASKTALK_TELEGRAM_TOKEN", TOKEN)
        monkeypatch.setenv("TASKTALK_TELEGRAM_URL", fake.url)
        fake.troubles["getMe"] = [ApiError(401, f"Unauthorized: {TOKEN}")]
        [refused], [accepted] = providers.check(Settings()), providers.check(Settings())
    assert "TASKTALK_TELEGRAM_TOKEN" in refused.cure
    assert TOKEN not in str(refused)
    assert accepted.verdict == "ok"
