import json
import subprocess
import sys

import pytest
from typer.testing import CliRunner

from tasktalk.cli import commands
from tasktalk.errors import Refusal


@pytest.fixture
def run(tmp_path, monkeypatch):
    monkeypatch.setenv("TASKTALK_DATA_DIR", str(tmp_path / "data"))
    monkeypatch.chdir(tmp_path)
    return lambda line, typed=None: (
        CliRunner().invoke(commands, line, input=typed, catch_exceptions=False).stdout
    )


def test_tasks_move_from_one_user_to_another(run):
    sheet = "Title,Due\nدودھ,03/04/2030 09:00\n"
    assert "Tasks to add: 1\n  دودھ" in run("import - --date-order mdy --dry-run", sheet)
    assert json.loads(run("export"))["tasks"] == []
    run("import - --date-order mdy --timezone Asia/Karachi --list Shopping", sheet)
    run("export --format json --output backup.json")
    assert "Tasks added: 1" in run("import backup.json --user bob")
    assert "you have them already: 1" in run("import backup.json --user bob")
    [task] = json.loads(run("export --user bob"))["tasks"]
    assert (task["list"], task["due"]) == ("Shopping", "2030-03-04T09:00:00+05:00")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("import huge.csv", "at most 100 MB"),
        ("import missing.csv", "Can't read missing.csv"),
        ("import - --timezone Mars", "--timezone"),
        ("import - --list ' '", "--list"),
        ("import -", "--date-order"),
        ("export --user nobody", "no user called nobody"),
        ("export --output no/folder.json", "Can't write"),
    ],
)
def test_a_refusal_names_its_cause(run, tmp_path, line, cause):
    with (tmp_path / "huge.csv").open("wb") as sparse:
        sparse.truncate(10**8 + 1)
    with pytest.raises(Refusal, match=cause):
        run(line, "Title,Due\nrent,03/04/2030\n")


def test_importing_loads_no_brain(tmp_path):
    finished = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "tasktalk", "import", "-"],
        input="- milk",
        env={"TASKTALK_DATA_DIR": str(tmp_path)},
        capture_output=True,
        text=True,
        check=True,
    )
    assert "Tasks added: 1" in finished.stdout
    heavy = ("tasktalk.router", "google.adk", "onnxruntime")
    assert [name for name in heavy if name in finished.stderr] == []
