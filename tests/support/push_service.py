"""A push service on loopback, and the browser behind it."""

import json
import os
import threading
from base64 import urlsafe_b64decode, urlsafe_b64encode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import http_ece
import jwt
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat


class PushService:
    """It refuses a push that `server_key` did not sign, and decrypts the rest with `http_ece`."""

    def __init__(self, server_key):
        self.messages, self.statuses = [], []
        """`statuses` are those of the next answers; after them, 201."""
        self._server_key = server_key
        self._key, self._auth = ec.generate_private_key(ec.SECP256R1()), os.urandom(16)
        service = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["Content-Length"]))
                service._check(self.headers, body)
                status = service.statuses.pop(0) if service.statuses else 201
                plain = http_ece.decrypt(body, private_key=service._key, auth_secret=service._auth)
                service.messages.append(json.loads(plain))
                self.send_response(status)
                self.send_header("Retry-After", "0")
                self.send_header("Content-Length", "0")
                self.end_headers()

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.origin = f"http://127.0.0.1:{self._server.server_port}"

    @property
    def subscription(self):
        point = self._key.public_key().public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        keys = {"p256dh": point, "auth": self._auth}
        encoded = {name: urlsafe_b64encode(key).decode().rstrip("=") for name, key in keys.items()}
        return {"endpoint": f"{self.origin}/secret-path", "expirationTime": None, "keys": encoded}

    def _check(self, headers, body):
        token, key = headers["Authorization"].removeprefix("vapid t=").split(", k=")
        point = urlsafe_b64decode(f"{self._server_key}==")
        public = ec.EllipticCurvePublicKey.from_encoded_point(ec.SECP256R1(), point)
        claims = jwt.decode(token, public, ["ES256"], {"require": ["exp"]}, audience=self.origin)
        assert (key, headers["Content-Encoding"]) == (self._server_key, "aes128gcm")
        assert claims["sub"].startswith("mailto:") and int(headers["TTL"]) > 0 and len(body) <= 4096

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()
