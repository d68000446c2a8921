import os
import re
import sqlite3
from contextlib import closing
from importlib.metadata import version
from pathlib import Path

import pytest

from tasktalk.adapters.voice.engines.local.files import voice_files
from tasktalk.doctor.configuration import KNOWN
from tasktalk.errors import Unavailable
from tests.support.server import free_port

SECRET = "hunter2"
GOOGLE = {"speech": True, "stt": "google"}
BAD = {
    "data_dir": {"data_dir": Path(__file__) / "inside a file"},
    "database_url": {"database_url": f"mysql://ann:{SECRET}@localhost/tasks"},
    "jwt_secret": {"jwt_secret": SECRET},
    "encryption_secret": {"encryption_secret": SECRET},
    "jwt_issuer": {"jwt_issuer": "alone"},
    "jwt_audience": {"jwt_audience": "alone"},
    "jwks_url": {"jwks_url": "ftp://localhost", "jwt_issuer": "a", "jwt_audience": "b"},
    "turns_per_minute": {"turns_per_minute": -1},
    "history_days": {"history_days": "a year"},
    "log_format": {"log_format": "xml"},
    "log_level": {"log_level": "loud"},
    "metrics_token": {"metrics_token": SECRET},
    "brain": {"brain": "gpt"},
    "brain_mode": {"brain_mode": "both"},
    "brain_model": {"brain": "openai", "brain_key": SECRET},
    "brain_url": {"brain": "openai", "brain_model": "m", "brain_url": "localhost"},
    "brain_key": {"brain": "gemini", "brain_key": f"{SECRET}\n{SECRET}"},
    "brain_timeout_secs": {"brain_timeout_secs": "nan"},
    "speech": {"speech": "perhaps"},
    "whisper_model": {"speech": True, "whisper_model": "smallish"},
    "second_whisper_model": {"speech": True, "second_whisper_model": "smallish"},
    "voice": {"speech": True, "voice": "Amy"},
    "spoken_language": {"spoken_language": "English"},
    "max_calls": {"max_calls": 0},
    "google_key": {"google_key": f"{SECRET} {SECRET}"},
    "google_credentials": GOOGLE | {"google_credentials": __file__},
    "google_language": {"google_language": "British English"},
    "google_voice": {"google_voice": "Kore"},
    "google_urdu_voice": {"google_urdu_voice": "Kore"},
    "google_stt_url": {"google_stt_url": "localhost"},
    "google_tts_url": {"google_tts_url": "localhost"},
    "google_timeout_secs": {"google_timeout_secs": "inf"},
    "stt": GOOGLE,
    "tts": {"tts": "parrot"},
    "telegram_token": {"telegram_token": SECRET},
    "telegram_url": {"telegram_url": "localhost"},
    "push_contact": {"push_contact": "ann"},
    "brain_extra": {"brain_extra": "think=false"},
    "urdu_whisper_model": {"speech": True, "urdu_whisper_model": "smallish"},
    "urdu_voice": {"speech": True, "urdu_voice": "Amy"},
    "wyoming": {"wyoming": "localhost"},
    "wyoming_user": {"wyoming": "tcp://127.0.0.1:10700", "wyoming_user": "x" * 500},
    "wyoming_peers": {"wyoming": "tcp://127.0.0.1:10700", "wyoming_peers": "the kitchen"},
    "brain_api_version": {"brain_api_version": "the latest"},
}


@pytest.fixture
def serve(run, monkeypatch):
    monkeypatch.setattr("uvicorn.run", lambda *_, **__: pytest.fail("It started."))
    return lambda **settings: run("serve", f"--port={free_port()}", "--workers=2", **settings)


@pytest.mark.parametrize("name", sorted(map(str.lower, KNOWN)))
def test_a_bad_setting_stops_the_start_before_any_worker(serve, name):
    line, printed = serve(**BAD[name])
    assert re.fullmatch(rf"tasktalk: TASKTALK_.*{name.upper()}.*", line)
    assert SECRET not in line
    assert printed == ""


def test_a_database_that_cannot_be_opened_names_its_setting(serve, tmp_path, postgres):
    for url in (f"sqlite:///{tmp_path}/no/folder.db", f"{postgres.new_database()}?nonsense=1"):
        line, _ = serve(database_url=url)
        assert re.fullmatch(r"tasktalk: .*TASKTALK_DATABASE_URL.*", line)


@pytest.mark.parametrize("journal", ["wal", "delete", "wal left by a crash"])
def test_a_newer_database_is_refused_with_its_bytes_untouched(serve, run, tmp_path, journal):
    run("token", "ann")
    folder = tmp_path / "data"

    def files():
        kept = (one for one in folder.iterdir() if not one.name.endswith("-shm"))  # a mere index
        return {one: one.read_bytes() for one in kept}

    with closing(sqlite3.connect(folder / "tasktalk.db", isolation_level=None)) as newer:
        newer.execute(f"PRAGMA journal_mode={journal.split()[0]}")
        newer.execute("UPDATE alembic_version SET version_num = '9999'")
        mid_run = files()
    for file, content in mid_run.items() if "crash" in journal else ():
        file.write_bytes(content)
    before = files()
    assert "from a newer TaskTalk" in serve()[0]
    assert "from a newer TaskTalk" in run("token", "ann")[0]
    assert files() == before


def test_the_version(run):
    assert run("--version") == (0, f"tasktalk {version('tasktalk')}\n")


def test_a_read_only_database_is_named_as_such(serve, run, monkeypatch):
    run("token", "ann")
    allows = os.access  # root may write to any file, so a file's mode would prove nothing here
    monkeypatch.setattr(os, "access", lambda at, how: allows(at, how) and ".db" not in str(at))
    assert "is read-only" in serve()[0]


def test_an_unwritable_cache_is_named_as_such(monkeypatch, tmp_path):
    (tmp_path / "file").touch()
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path / "file" / "hub"))
    with pytest.raises(Unavailable, match="can't be written to; see HF_HOME"):
        voice_files("en_GB-alan-low")
