import hashlib
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tasktalk.adapters.voice.engines import loader
from tasktalk.errors import Unavailable
from tasktalk.services.text import embeddings
from tasktalk.settings import Settings
from tests.support.waiting import PATIENCE_SECS, until

MODEL = bytes(range(256)) * 64
FETCH = """
import sys
from tasktalk.adapters.voice.engines.local.files import voice_files
sys.stdout.buffer.write(voice_files("en_US-test-low")[0].read_bytes())
"""


class HubHandler(BaseHTTPRequestHandler):
    """Every file is `MODEL`. The server's `fault` says how a download goes wrong."""

    def do_HEAD(self):
        self._begin(declare_length=True)

    def do_GET(self):
        fault = self.server.fault
        if fault and "Range" in self.headers:
            self.send_error(404)
            return
        self._begin(declare_length=fault != "ends early")
        self.wfile.write(MODEL[: len(MODEL) // 2] if fault else MODEL)
        if fault == "stalls":
            self.server.stalled.set()
            self.rfile.read()  # until the client has gone

    def _begin(self, declare_length):
        self.send_response(200)
        self.send_header("X-Repo-Commit", "0" * 40)
        self.send_header("ETag", hashlib.sha256(MODEL).hexdigest())
        if declare_length:
            self.send_header("Content-Length", str(len(MODEL)))
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hub():
    with ThreadingHTTPServer(("127.0.0.1", 0), HubHandler) as server:
        server.stalled = threading.Event()
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield server
        server.shutdown()


def fetching(hub, folder):
    """In a process of its own, as the hub's client reads its settings when it is imported."""
    settings = {"HF_ENDPOINT": f"http://127.0.0.1:{hub.server_port}", "HF_HOME": str(folder)}
    return subprocess.Popen(
        [sys.executable, "-c", FETCH],
        env=settings | {"PATH": os.environ["PATH"], "HF_HUB_DISABLE_TELEMETRY": "1"},
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )


@pytest.mark.parametrize("fault", ["breaks off", "ends early", "stalls"])
def test_half_a_download_is_never_taken_for_the_model(hub, tmp_path, fault):
    hub.fault = fault
    first = fetching(hub, tmp_path)
    if fault == "stalls":
        assert hub.stalled.wait(PATIENCE_SECS)
        first.kill()
    model, said = first.communicate(timeout=PATIENCE_SECS)
    assert model == b""
    assert fault == "stalls" or b"could not be downloaded from Hugging Face" in said

    hub.fault = None
    assert fetching(hub, tmp_path).communicate(timeout=PATIENCE_SECS)[0] == MODEL


def failing_once(result):
    failures = [Unavailable("the download broke off")]

    def fetch(*_):
        if failures:
            raise failures.pop()
        return result

    return fetch


async def test_the_speech_models_are_tried_again_unasked(monkeypatch):
    monkeypatch.setattr(loader, "FIRST_RETRY_SECS", 0.01)
    speech = object()
    models = loader.Models(Settings(), failing_once(lambda: speech))
    models.start()
    assert await until(lambda: models.speech) is speech


async def test_the_meaning_model_is_tried_again_unasked(monkeypatch):
    monkeypatch.setattr(embeddings, "FIRST_RETRY_SECS", 0.01)
    monkeypatch.setattr(embeddings, "_load_encoder", failing_once(encode := object()))
    encoder = embeddings.Encoder()
    encoder.start()
    assert await until(lambda: encoder.encode) is encode
