"""Connects to one of Google's services. It never goes looking for credentials."""

from pathlib import Path
from urllib.parse import urlsplit

import grpc
from google.api_core import grpc_helpers_async
from google.oauth2.service_account import Credentials

from tasktalk.errors import Unavailable
from tasktalk.settings import Settings

SCOPES = ["https://www.googleapis.com/auth/cloud-platform"]


class Access:
    def __init__(self, url: str, settings: Settings) -> None:
        self._url = urlsplit(url)
        key, file = settings.google_key, settings.google_credentials
        self._account = _service_account(file) if file else None
        self.metadata = [("x-goog-api-key", key.get_secret_value())] if key and not file else []
        """To be sent with each call."""

    def open_channel(self) -> grpc.aio.Channel:
        """The channel belongs to the running event loop."""
        target = self._url.netloc
        if self._url.scheme == "http":
            return grpc.aio.insecure_channel(target, [("grpc.enable_http_proxy", 0)])
        if self._account:
            return grpc_helpers_async.create_channel(target, self._account, SCOPES)
        return grpc.aio.secure_channel(target, grpc.ssl_channel_credentials())


def _service_account(file: Path) -> object:
    try:
        return Credentials.from_service_account_file(file)  # type: ignore[no-untyped-call]
    except Exception:  # The parser's own message may quote the key.
        raise Unavailable("TASKTALK_GOOGLE_CREDENTIALS is no service account's key file") from None
