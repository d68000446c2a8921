"""Refusals: the errors whose message is fit to show to the person who caused them."""

from collections.abc import Iterable, Sequence
from itertools import islice

MAX_FAULTS_TOLD = 5


class Refusal(Exception):  # noqa: N818
    status = 400


class Unauthenticated(Refusal):
    status = 401


class Forbidden(Refusal):
    status = 403


class NotFound(Refusal):
    status = 404


class Conflict(Refusal):
    status = 409


class TooLarge(Refusal):
    status = 413


class Invalid(Refusal):
    status = 422


class TooFast(Refusal):
    status = 429

    def __init__(self, message: str, retry_after_secs: int) -> None:
        super().__init__(message)
        self.retry_after_secs = retry_after_secs


class Unavailable(Refusal):
    status = 503


def name_faults(faults: Iterable[tuple[Sequence[str | int], str]]) -> str:
    """Takes where each is and why, without the input: that may be huge, secret or unencodable."""
    told = (
        f"{'.'.join(map(str, place))}: {why.removeprefix('Value error, ')}"
        for place, why in islice(faults, MAX_FAULTS_TOLD)
    )
    return "; ".join(told).encode(errors="replace").decode()
