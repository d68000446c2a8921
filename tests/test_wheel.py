"""TaskTalk's own wheel, built and used outside the checkout."""

import os
import subprocess
import sys
from pathlib import Path

PROJECT = Path(__file__).parents[1]


def files_in(package):
    files = (path for path in package.rglob("*") if path.is_file() and path.suffix != ".pyc")
    return {path.relative_to(package) for path in files}


def test_the_wheel_holds_every_file_and_serves_a_turn(tmp_path):
    def run(*arguments, **env):
        command = [sys.executable, "-m", *map(str, arguments)]
        return subprocess.check_output(command, cwd=tmp_path, env=os.environ | env, text=True)

    uv, installed = ("uv", "--offline", "--no-cache"), tmp_path / "installed"
    run(*uv, "build", "--wheel", "--no-build-isolation", "--out-dir", tmp_path, PROJECT)
    run(*uv, "pip", "install", "--no-deps", "--target", installed, *tmp_path.glob("*.whl"))
    assert files_in(installed / "tasktalk") == files_in(PROJECT / "tasktalk")

    settings = {"PYTHONPATH": str(installed), "TASKTALK_DATA_DIR": str(tmp_path / "data")}
    assert "twine" in run("tasktalk", "say", "add twine to my shopping list", **settings)
