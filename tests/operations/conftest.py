import sys

import pytest

from tasktalk.cli import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Runs a command with settings. Gives its exit code, or a refusal's message, and its output."""

    def run(*arguments, **settings):
        for name, value in ({"data_dir": tmp_path / "data", "speech": False} | settings).items():
            monkeypatch.setenv(f"TASKTALK_{name.upper()}", str(value))
        monkeypatch.setattr(sys, "argv", ["tasktalk", *arguments])
        with pytest.raises(SystemExit) as ending:
            main()
        return ending.value.code, "".join(capsys.readouterr())

    return run
