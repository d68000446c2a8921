import shutil
import uuid
import wave

import numpy as np
import pytest
from piper import PiperVoice, SynthesisConfig
from playwright.sync_api import expect, sync_playwright

from tasktalk.adapters.voice.engines.local.files import voice_files
from tasktalk.settings import Settings
from tests.web.browser.visitor import PATIENCE_MS, Member, Visitor

PROGRAMS = ("chromium", "chromium-browser", "google-chrome")
SHELL = "chromium-headless-shell"
"""Twice as quick, but without warning pages, notifications or a microphone."""
FLAGS = (
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--use-fake-device-for-media-stream",
)
LEAD_IN_SECS = 4
"""The fake microphone starts when it is opened, which is before the call connects."""

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="module")
def launch():
    """Not for the whole run: Playwright holds the event loop, which async tests need."""
    if not any(map(shutil.which, PROGRAMS)):
        pytest.skip("Chromium is not installed")

    def start(*flags, programs=PROGRAMS, **options):
        program = next(filter(None, map(shutil.which, programs)))
        return playwright.chromium.launch(executable_path=program, args=[*FLAGS, *flags], **options)

    with sync_playwright() as playwright:
        yield start


@pytest.fixture(scope="module")
def browser(launch, request):
    """A module that needs more than the shell sets `WHOLE_BROWSER`."""
    is_whole = getattr(request.module, "WHOLE_BROWSER", False)
    with launch(programs=PROGRAMS if is_whole else (SHELL, *PROGRAMS)) as browser:
        yield browser


@pytest.fixture
def stranger(browser, server):
    with Visitor(browser, server) as visitor:
        yield visitor


@pytest.fixture
def visitor(stranger):
    stranger.sign_in(uuid.uuid4().hex)
    return stranger


@pytest.fixture
def sam(server):
    """Another member of the household, who uses only the API."""
    with Member(server) as member:
        yield member


def record(text, path):
    voice = PiperVoice.load(*voice_files(Settings().voice))
    unvarying = SynthesisConfig(noise_scale=0, noise_w_scale=0, volume=0.5)
    speech = np.concatenate(
        [chunk.audio_int16_array for chunk in voice.synthesize(text, unvarying)]
    )
    rate_hz = voice.config.sample_rate
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, rate_hz, 0, "NONE", ""))
        file.writeframes(np.pad(speech, LEAD_IN_SECS * rate_hz).tobytes())
