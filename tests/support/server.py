"""The real server, in a process of its own."""

import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest import mock

import httpx

from tasktalk.cli.access import sign_in_link


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Server:
    def __init__(self, folder, *arguments, **settings):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.log = folder / "server.log"
        self._arguments = arguments
        self._env = os.environ | {"TASKTALK_DATA_DIR": str(folder / "data"), **settings}

    @property
    def verify(self):
        """What httpx checks its certificate against."""
        return True

    def __enter__(self):
        command = [sys.executable, "-m", "tasktalk", "serve", "--port", str(self.port)]
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                [*command, *self._arguments], env=self._env, stdout=log, stderr=log
            )
        try:
            self.wait_for("/healthz")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        self.process.terminate()
        try:
            self.process.wait(20)
        except subprocess.TimeoutExpired:
            self.process.kill()

    def wait_for(self, path, limit_secs=600):
        deadline = time.monotonic() + limit_secs
        while self.process.poll() is None and time.monotonic() < deadline:
            # A socket first, as making an HTTP client costs the starting server its processor.
            with suppress(OSError, httpx.TransportError):
                socket.create_connection(("127.0.0.1", self.port)).close()
                if httpx.get(self.url + path, verify=self.verify, trust_env=False).is_success:
                    return
            time.sleep(0.1)
        raise AssertionError(f"no 200 from {path}:\n{self.log.read_text()}")

    def command(self, *arguments):
        command = [sys.executable, "-m", "tasktalk", *arguments]
        return subprocess.check_output(command, env=self._env, text=True).strip()

    def link(self, user="owner"):
        return self.command("link", "--user", user, "--url", self.url)

    def quick_link(self, user="owner"):
        """Made in this process, and in a thread, since Playwright holds this one's event loop."""
        with mock.patch.dict(os.environ, self._env), ThreadPoolExecutor(1) as thread:
            return thread.submit(sign_in_link, self.url, user).result()

    def token(self, user="owner"):
        return self.command("token", user)
