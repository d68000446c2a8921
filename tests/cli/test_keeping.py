import errno
import json
import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tasktalk.cli import commands
from tasktalk.errors import Refusal

BACKUP = Path("backup.db")


def run(line, typed=None):
    return CliRunner().invoke(commands, line, input=typed, catch_exceptions=False).output


def titles():
    return [task["title"] for task in json.loads(run("export"))["tasks"]]


def names_in(folder):
    return sorted(path.name for path in Path(folder).iterdir())


@pytest.fixture(autouse=True)
def backed_up(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKTALK_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    run("import -", "Title\nearly\n")
    assert "Backed up 1 user and 1 task" in run("backup backup.db")
    run("import -", "Title\nlate\n")


def test_a_backup_is_private_holds_no_secret_and_is_replaced_only_on_request():
    first = BACKUP.read_bytes()
    assert BACKUP.stat().st_mode & 0o777 == 0o600
    assert Path("data/jwt-secret").read_bytes() not in first
    with pytest.raises(Refusal, match="--force"):
        run("backup backup.db")
    with pytest.raises(Refusal, match="the database itself"):
        run("backup data/tasktalk.db --force")
    with pytest.raises(Refusal, match="No such file"):
        run("backup no/folder.db")
    assert BACKUP.read_bytes() == first
    assert "2 tasks" in run("backup backup.db --force")
    assert names_in(".") == ["backup.db", "data"]


def test_a_backup_that_fails_leaves_the_last_one(monkeypatch):
    def no_room(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    first = BACKUP.read_bytes()
    monkeypatch.setattr(os, "fsync", no_room)
    with pytest.raises(Refusal, match="No space left"):
        run("backup backup.db --force")
    assert (BACKUP.read_bytes(), names_in(".")) == (first, ["backup.db", "data"])


def test_restoring_asks_first():
    assert "Replace the 1 user and 2 tasks" in run("restore backup.db", "n\n")
    assert titles() == ["early", "late"]
    said = run("restore backup.db", "y\n")
    assert titles() == ["early"]
    [safety_copy] = Path("data").glob("before-restore-*")
    assert safety_copy.name in said
    assert "secret" not in said


def test_a_new_server_is_told_what_did_not_come_along(monkeypatch):
    monkeypatch.setenv("TASKTALK_DATA_DIR", "new")
    with pytest.raises(Refusal, match="empty"):
        run("backup nothing.db")
    said = run("restore backup.db")
    assert titles() == ["early"]
    for warning in ("sign in again", "entered again", "even if revoked since, for: owner"):
        assert warning in said


def test_a_servers_own_file_can_be_restored_even_if_it_began_as_a_backup(monkeypatch):
    Path("other").mkdir()
    shutil.copy(BACKUP, "other/tasktalk.db")
    with monkeypatch.context() as patch:
        patch.setenv("TASKTALK_DATA_DIR", "other")
        run("import -", "Title\nother\n")
    run("restore other/tasktalk.db --yes")
    assert titles() == ["early", "other"]


def rewritten(change):
    return lambda: BACKUP.write_bytes(change(BACKUP.read_bytes()))


def altered(statement):
    def alter():
        with closing(sqlite3.connect(BACKUP)) as file:
            file.executescript(f"PRAGMA application_id = 0; {statement}")  # so it has no checksum

    return alter


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (BACKUP.unlink, "Can't read"),
        (rewritten(lambda data: data[: len(data) // 2]), "damaged"),
        (rewritten(lambda data: data.replace(b"early", b"eerly")), "damaged"),
        (rewritten(lambda _: b"Title\nmilk\n" * 99), "not a database"),
        (rewritten(lambda _: b""), "not a TaskTalk backup"),
        (altered("DROP TABLE tasks"), "not a TaskTalk backup"),
        (altered("DROP TABLE plans"), "no such table"),
        (altered("DELETE FROM lists"), "damaged"),
        (altered("UPDATE backup_label SET label = '?'"), "damaged"),
        (altered("UPDATE alembic_version SET version_num = '9999'"), "newer TaskTalk"),
    ],
)
def test_a_bad_file_is_refused_with_nothing_touched(spoil, cause):
    spoil()
    before = names_in("data")
    with pytest.raises(Refusal, match=cause):
        run("restore backup.db --yes")
    assert (names_in("data"), titles()) == (before, ["early", "late"])


def test_deleting_a_user_asks_first():
    run("import - --user bob", "Title\nhis\n")
    run("delete-user bob", "n\n")
    assert "his" in run("export --user bob")
    assert "Deleted bob" in run("delete-user bob", "y\n")
    with pytest.raises(Refusal, match="no user"):
        run("delete-user bob --yes")
    assert titles() == ["early", "late"]
