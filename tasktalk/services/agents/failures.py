"""What a provider's refusal means. Its body may repeat the key, so only known codes are read."""

import re
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

from tasktalk import clock
from tasktalk.services.jobs.kind import GiveUp, TryAgain

_CAUSES = {
    b'"API_KEY_INVALID"': "key",  # Gemini's, with a 400
    b'"content_filter"': "declined",  # Azure's for a prompt, with a 400
    b'"insufficient_quota"': "credit",  # OpenAI's, with a 429 that no wait cures
}
_BLAMES_TEMPERATURE = re.compile(rb'"param":\s*"temperature"')
_GEMINI_DELAY = re.compile(rb'"retryDelay":\s*"(\d{1,6}(?:\.\d{1,9})?)s"')


class TemperatureRefused(GiveUp):
    """As it is by OpenAI's reasoning models, which a deployment's name need not give away."""


def failure_of(status: int, headers: Mapping[str, str], body: bytes) -> GiveUp | TryAgain:
    for code, cause in _CAUSES.items():
        if status in (400, 429) and code in body:
            return GiveUp(cause)
    if status == 400 and _BLAMES_TEMPERATURE.search(body):
        return TemperatureRefused("rejected")
    if status in (408, 429) or status >= 500:
        cause = {408: "timeout", 429: "busy"}.get(status, "down")
        delay = _GEMINI_DELAY.search(body)
        secs = float(delay[1]) if delay else _secs_until(headers.get("Retry-After", ""))
        return TryAgain(cause, after_secs=secs)
    if status >= 400:
        return GiveUp("key" if status in (401, 403) else "rejected")
    return GiveUp("redirect")


def _secs_until(retry_after: str) -> float:
    with suppress(ValueError):
        if retry_after.isdecimal():
            return float(retry_after)
        return parsedate_to_datetime(retry_after).timestamp() - clock.now()
    return 0
