"""The packages in examples/, built as wheels and installed where no other test sees them."""

import ast
import os
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from pathlib import Path

import httpx
import pytest

from tests.support.server import Server

EXAMPLES = Path(__file__).parents[1] / "examples"
PACKAGES = [EXAMPLES / "channel", EXAMPLES / "expertise"]


def run(*arguments, **env):
    command = [sys.executable, "-m", *map(str, arguments)]
    done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    wheels, target = tmp_path_factory.mktemp("wheels"), tmp_path_factory.mktemp("installed")
    uv = ("uv", "--offline", "--no-cache")
    for package in PACKAGES:
        run(*uv, "build", "--wheel", "--no-build-isolation", "--out-dir", wheels, package)
    run(*uv, "pip", "install", "--no-deps", "--target", target, *wheels.glob("*.whl"))
    return str(target)


def test_their_own_tests_pass_with_the_conformance_suite(installed):
    tests = [package / "tests" for package in PACKAGES]
    report = run("pytest", "-v", "-p", "no:cacheprovider", *tests, PYTHONPATH=installed)
    assert "TestLines::test_each_turn_is_answered" in report and "test_habits.py" in report


def test_a_server_finds_both_and_they_work_together(installed, tmp_path):
    with (
        Server(tmp_path, PYTHONPATH=installed, TASKTALK_SPEECH="false") as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as client,
    ):

        def say(message):
            return client.post("/plain/owner", content=message)

        assert say("hello").status_code == 401
        client.headers["Authorization"] = f"Bearer {server.token()}"
        both = say("add milk to my shopping list and log 20 minutes of reading").text
        assert "milk" in both and "Logged 20 min of reading." in both
        assert say("forget my reading log").text == "Forget your whole reading log?\n"
        assert say("yes").text == "Forgot your reading log.\n"
        assert [say(bad).status_code for bad in (b"add caf\xe9", "a" * 4001)] == [422, 422]

        soon = (datetime.now(UTC) + timedelta(seconds=2)).isoformat()
        client.post("/api/owner/tasks", json={"title": "stretch", "due": soon}).raise_for_status()
        with client.stream("GET", "/plain/owner/reminders") as reminders:
            assert "stretch" in next(reminders.iter_lines())


def test_they_import_only_the_public_api():
    sources = [path.read_text() for package in PACKAGES for path in package.rglob("*.py")]
    nodes = [node for source in sources for node in ast.walk(ast.parse(source))]
    modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
    modules |= {one.name for node in nodes if isinstance(node, ast.Import) for one in node.names}
    ours = {module for module in modules if module.partition(".")[0] == "tasktalk"}
    assert ours == {"tasktalk.api", "tasktalk.testing"}


def test_the_channel_takes_under_forty_lines_of_code():
    lines = (EXAMPLES / "channel" / "tasktalk_plain.py").read_text().splitlines()
    assert len([line for line in lines if line]) < 40
