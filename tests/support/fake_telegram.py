"""Telegram's Bot API on a loopback port, with its limits. Tests play the people in its chats."""

import io
import itertools
import json
import threading
import time
from contextlib import suppress
from email import message_from_bytes
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, unquote

import av

TOKEN = "4242:a-secret-that-must-reach-no-log"
BOT = {"id": 4242, "is_bot": True, "first_name": "TaskTalk", "username": "tasktalk_test_bot"}
LONGEST_POLL_SECS = 1


class ApiError(Exception):
    def __init__(self, status, description, **parameters):
        self.status = status
        self.body = {"ok": False, "error_code": status, "description": description}
        if parameters:
            self.body["parameters"] = parameters


def units(text):
    return len(text.encode("utf-16-le")) // 2


class FakeTelegram:
    def __init__(self):
        self.unconfirmed = []
        self.sent = []
        """What the bot has sent, as messages."""
        self.toasts = []
        self.rejected = []
        self.left = []
        self.files = {}
        self.blocked = set()
        self.troubles = {}
        """By method: the errors that its next calls get."""
        self._quiet_until = 0
        self._ids = itertools.count(1)
        self._arrival = threading.Condition()
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        self.url = f"http://127.0.0.1:{self._server.server_port}"

    def __enter__(self):
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._server.shutdown()
        self._server.server_close()

    def message(self, chat_id, kind="private", **content):
        sender = {"id": chat_id, "is_bot": False, "first_name": "Someone"}
        chat = {"id": chat_id, "type": kind}
        usual = {"message_id": next(self._ids), "date": int(time.time())}
        return usual | {"chat": chat, "from": sender} | content

    def voice(self, chat_id, audio, **claims):
        self.files[key := f"file{next(self._ids)}"] = audio
        voice = {"file_id": key, "file_unique_id": key, "duration": 2, "file_size": len(audio)}
        return self.message(chat_id, voice=voice | claims)

    def press(self, message, data):
        sender = {"id": message["chat"]["id"], "is_bot": False, "first_name": "Someone"}
        usual = {"id": str(next(self._ids)), "chat_instance": "1"}
        return usual | {"from": sender, "message": message, "data": data}

    def push(self, *contents):
        with self._arrival:
            for content in contents:
                kind = "callback_query" if "chat_instance" in content else "message"
                self.unconfirmed.append({"update_id": next(self._ids), kind: content})
            self._arrival.notify_all()

    def call(self, method, form):
        if self.troubles.get(method):
            error = self.troubles[method].pop(0)
            wait_secs = error.body.get("parameters", {}).get("retry_after", 0)
            self._quiet_until = time.monotonic() + wait_secs
            raise error
        if method.startswith("send") and time.monotonic() < self._quiet_until:
            raise ApiError(429, "Too Many Requests: retry after 1", retry_after=1)
        if int(form.get("chat_id", 0)) in self.blocked:
            raise ApiError(403, "Forbidden: bot was blocked by the user")
        return getattr(self, f"_{method.lower()}")(form)

    def _getme(self, _):
        return BOT

    def _getupdates(self, form):
        with self._arrival:
            offset = int(form.get("offset", 0))
            self.unconfirmed = [one for one in self.unconfirmed if one["update_id"] >= offset]
            if not self.unconfirmed:
                self._arrival.wait(min(float(form.get("timeout", 0)), LONGEST_POLL_SECS))
            return self.unconfirmed[: int(form.get("limit", 100))]

    def _getfile(self, form):
        key = form["file_id"]
        size = len(self.files[key])
        return {"file_id": key, "file_unique_id": key, "file_size": size, "file_path": key}

    def _sendmessage(self, form):
        text, entities = form.get("text", ""), json.loads(form.get("entities", "[]"))
        if not text.strip():
            raise ApiError(400, "Bad Request: message text is empty")
        if units(text) > 4096:
            raise ApiError(400, "Bad Request: message is too long")
        is_markup = "parse_mode" in form and set(text) & set("<>&_*[]`")
        if is_markup or any(one["offset"] + one["length"] > units(text) for one in entities):
            raise ApiError(400, "Bad Request: can't parse entities")
        return self._post(form, text=text, entities=entities[:100])

    def _sendvoice(self, form):
        with av.open(io.BytesIO(form["voice"])) as file:
            if (file.format.name, file.streams.audio[0].codec.name) != ("ogg", "opus"):
                raise ApiError(400, "Bad Request: not a voice message")
            voice = {"file_id": "v", "file_unique_id": "v", "duration": round(file.duration / 1e6)}
        return self._post(form, voice=voice)

    def _leavechat(self, form):
        self.left.append(int(form["chat_id"]))
        return True

    def _answercallbackquery(self, form):
        if units(form.get("text", "")) > 200:
            raise ApiError(400, "Bad Request: MESSAGE_TOO_LONG")
        self.toasts.append(form.get("text"))
        return True

    def _editmessagereplymarkup(self, form):
        [message] = [one for one in self.sent if one["message_id"] == int(form["message_id"])]
        if "reply_markup" not in message:
            raise ApiError(400, "Bad Request: message is not modified")
        del message["reply_markup"]
        message.update(_markup(form))
        return message

    def _post(self, form, **content):
        self.sent.append(message := self.message(int(form["chat_id"]), **content, **_markup(form)))
        return message


def _markup(form):
    rows = json.loads(form.get("reply_markup", "{}")).get("inline_keyboard", [])
    if any(not 1 <= len(button["callback_data"].encode()) <= 64 for row in rows for button in row):
        raise ApiError(400, "Bad Request: BUTTON_DATA_INVALID")
    return {"reply_markup": {"inline_keyboard": rows}} if rows else {}


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(
            200, self.server.fake.files[unquote(self.path).removeprefix(f"/file/bot{TOKEN}/")]
        )

    def do_POST(self):
        fake, form = self.server.fake, self._form()
        bot, _, method = self.path.rpartition("/")
        try:
            if bot != f"/bot{TOKEN}":
                raise ApiError(401, "Unauthorized")
            status, body = 200, {"ok": True, "result": fake.call(method, form)}
        except ApiError as error:
            fake.rejected.append(status := error.status)
            body = error.body
        self._send(status, json.dumps(body).encode())

    def log_message(self, *_):
        pass

    def _form(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        kind = self.headers.get("Content-Type", "")
        if not kind.startswith("multipart/"):
            return dict(parse_qsl(body.decode()))
        parts = message_from_bytes(f"Content-Type: {kind}\r\n\r\n".encode() + body).get_payload()
        return {
            part.get_param("name", header="Content-Disposition"): part.get_payload(decode=True)
            for part in parts
        }

    def _send(self, status, body):
        with suppress(ConnectionError):  # the bot may have stopped during a poll
            self.send_response(status)
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)
