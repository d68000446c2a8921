"""The `run` script's choice of Python, with stand-ins for the interpreters."""

import shutil
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[1]
NAMES = ("python", "python3", "python3.11", "python3.12", "python3.13", "python3.14")


def run_with(folder, supported):
    """Each stand-in says that it was chosen, and then fails to make the environment."""
    for name in ("run", "pyproject.toml", "requirements.txt", "requirements-dev.txt"):
        shutil.copy(ROOT / name, folder)
    for name in NAMES:
        status = int(name not in supported)
        script = f'[ "$1" = -c ] && exit {status}\nmkdir -p "$4"; echo chose {name}; exit 1'
        (folder / name).write_text(f"#!/bin/sh\n{script}\n")
        (folder / name).chmod(0o755)
    environment = {"PATH": f"{folder}:/usr/bin:/bin"}
    return subprocess.run(
        [folder / "run", "--version"], env=environment, capture_output=True, text=True, check=False
    )


def test_a_python_that_is_too_new_is_passed_over_and_no_broken_venv_is_kept(tmp_path):
    ran = run_with(tmp_path, ["python3.13"])
    assert [line for line in ran.stderr.splitlines() if "chose" in line] == ["chose python3.13"]
    assert not (tmp_path / ".venv").exists()


def test_with_no_python_that_works_one_line_says_what_is_supported(tmp_path):
    ran = run_with(tmp_path, [])
    assert ran.returncode == 1
    assert "Python 3.11 to 3.14" in ran.stderr.splitlines()[-1]
