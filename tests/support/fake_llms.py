"""The Gemini, OpenAI and Azure OpenAI HTTP APIs on loopback, with scripted answers."""

import base64
import json
import re
import threading
from collections import deque
from dataclasses import dataclass, field, replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

KEY = "not-a-real-key-5f3a"
MODEL = "fake-model"
MAX_INLINE_BYTES = 20_000_000

_JSON = {"Content-Type": "application/json"}


@dataclass(frozen=True)
class Answer:
    calls: tuple = ()
    """Pairs of a tool's name and its arguments. A string stands for broken arguments."""
    text: str = ""
    stop: str = "normal"
    """Or "safety" or "length"; or a finish reason of Gemini's."""
    status: int = 200
    code: str | None = None
    """Of an error, as OpenAI and Azure name it."""
    delay_secs: float = 0
    body: str | None = None
    """Sent as it is, in place of all the rest."""
    headers: dict = field(default_factory=dict)
    gate: threading.Event | None = None
    """A stream holds back its last word until this is set."""
    breaks_off: bool = False


def calling(tool, action=None, **arguments):
    return tool, ({"action": action} if action else {}) | arguments


@dataclass(frozen=True)
class Asked:
    """A request, in the same terms for every provider."""

    prompt: str
    messages: list
    """Pairs of "user" or "model" and the text, or the bytes of a WAV file."""
    tools: dict
    must_call: bool
    body: dict


class FakeLlm:
    """A request of the wrong shape gets a 400, and fails the test on leaving the `with`."""

    provider = ""
    base_path = ""

    def __init__(self):
        self.asked = []
        self._answers = deque()
        self._faults = []
        self._closing = threading.Event()

    def __enter__(self):
        self._server = ThreadingHTTPServer(("127.0.0.1", 0), _Handler)
        self._server.fake = self
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()
        return self

    def __exit__(self, *_):
        self._closing.set()
        self._server.shutdown()
        self._server.server_close()
        assert not self._faults, self._faults

    @property
    def settings(self):
        url = f"http://127.0.0.1:{self._server.server_port}{self.base_path}"
        return {"brain": self.provider, "brain_url": url, "brain_model": MODEL, "brain_key": KEY}

    @property
    def environment(self):
        return {f"TASKTALK_{name.upper()}": value for name, value in self.settings.items()}

    @property
    def agent(self):
        """What `POST agents` takes, but for a name."""
        url = self.settings["brain_url"]
        return {"provider": self.provider, "endpoint": url, "model": MODEL, "key": KEY}

    def will(self, *calls, **answer):
        """Scripts the next answer."""
        self._answers.append(Answer(calls, **answer))

    def respond(self, path, headers, body):
        try:
            asked = self._read(path, headers, json.loads(body))
            for schema in asked.tools.values():
                _check_flat(schema)
            self.asked.append(asked)
            assert self._answers, "no answer was scripted"
        except (AssertionError, KeyError, ValueError) as fault:
            self._faults.append(repr(fault))
            return 400, _JSON, ["{}"]
        answer = self._answers.popleft()
        self._closing.wait(answer.delay_secs)
        if answer.body is not None:
            return answer.status, _JSON | answer.headers, [answer.body]
        if answer.status == 200 and (asked.body.get("stream") or "alt=sse" in path):
            return 200, {"Content-Type": "text/event-stream"}, self._stream(answer)
        if answer.status == 200:
            return 200, _JSON | answer.headers, [json.dumps(self._write(answer))]
        status, headers, error = self._refuse(answer)
        body = {"error": {"code": status, "message": f"Refused for the key {KEY}"} | error}
        return status, _JSON | headers, [json.dumps(body)]

    def _refuse(self, answer):
        return answer.status, answer.headers, {"code": answer.code} if answer.code else {}

    def _stream(self, answer):
        *words, last = re.findall(r"\s*\S+", answer.text) or [""]
        for word in words:
            yield f"data: {json.dumps(self._piece(word))}\r\n\r\n"
        while answer.gate and not answer.gate.is_set() and not self._closing.wait(0.01):
            pass
        if not answer.breaks_off:
            whole = self._write(replace(answer, text=last))
            yield f"data: {json.dumps(whole)}\n\n".replace('"message":', '"delta":', 1)


class FakeGemini(FakeLlm):
    provider = "gemini"

    def _read(self, path, headers, body):
        method = "generateContent" if "tools" in body else "streamGenerateContent?alt=sse"
        assert path == f"/v1beta/models/{MODEL}:{method}", path
        assert headers["x-goog-api-key"] == KEY, "the wrong key"
        assert "labels" not in body, "only Vertex AI takes labels"
        declared = [one for tool in body.get("tools", []) for one in tool["functionDeclarations"]]
        system = body.get("systemInstruction")
        mode = body.get("toolConfig", {}).get("functionCallingConfig", {}).get("mode")
        return Asked(
            prompt=system and system["parts"][0]["text"],
            messages=[(one["role"], _text_or_sound(one["parts"])) for one in body["contents"]],
            tools={  # the API takes a field's name in either spelling
                one["name"]: one.get("parametersJsonSchema") or one["parameters_json_schema"]
                for one in declared
            },
            must_call=mode == "ANY",
            body=body,
        )

    def _refuse(self, answer):
        """A wrong key is a 400, and the time to wait is in the body."""
        if answer.status == 401:
            return 400, {}, {"details": [{"reason": "API_KEY_INVALID"}]}
        if secs := answer.headers.get("Retry-After"):
            return answer.status, {}, {"details": [{"retryDelay": f"{secs}s"}]}
        return super()._refuse(answer)

    def _piece(self, text):
        return {"candidates": [{"content": {"role": "model", "parts": [{"text": text}]}}]}

    def _write(self, answer):
        if any(isinstance(arguments, str) for _, arguments in answer.calls):
            return {"candidates": [{"finishReason": "MALFORMED_FUNCTION_CALL"}]}
        parts = [{"text": answer.text}] if answer.text else []
        parts += [{"functionCall": {"name": name, "args": args}} for name, args in answer.calls]
        usual = {"normal": "STOP", "safety": "SAFETY", "length": "MAX_TOKENS"}
        reason = usual.get(answer.stop, answer.stop)
        content = {"role": "model", "parts": parts}
        return {"candidates": [{"content": content, "finishReason": reason}]}


class FakeOpenAI(FakeLlm):
    provider = "openai"
    base_path = "/v1"

    def _check_address(self, path, headers):
        assert path == "/v1/chat/completions", path
        assert headers["Authorization"] == f"Bearer {KEY}", "the wrong key"

    def _read(self, path, headers, body):
        self._check_address(path, headers)
        messages, tools = list(body["messages"]), body.get("tools", [])
        system = messages.pop(0)["content"] if messages[0]["role"] == "system" else None
        assert body["model"] == MODEL
        assert all(tool["type"] == "function" for tool in tools)
        roles = {"user": "user", "assistant": "model"}
        return Asked(
            prompt=system,
            messages=[(roles[one["role"]], one["content"]) for one in messages],
            tools={one["function"]["name"]: one["function"]["parameters"] for one in tools},
            must_call=body.get("tool_choice") == "required",
            body=body,
        )

    def _piece(self, text):
        return {"choices": [{"index": 0, "delta": {"content": text}, "finish_reason": None}]}

    def _write(self, answer):
        calls = [
            {
                "id": f"call_{place}",
                "type": "function",
                "function": {
                    "name": name,
                    "arguments": args if isinstance(args, str) else json.dumps(args),
                },
            }
            for place, (name, args) in enumerate(answer.calls)
        ]
        normal = "tool_calls" if calls else "stop"
        reason = {"normal": normal, "safety": "content_filter", "length": "length"}[answer.stop]
        message = {"role": "assistant", "content": answer.text or None, "tool_calls": calls or None}
        choice = {"index": 0, "message": message, "finish_reason": reason}
        return {"id": "1", "object": "chat.completion", "model": MODEL, "choices": [choice]}


class FakeAzure(FakeOpenAI):
    """The v1 API with a current reasoning model, which takes tools only through Responses."""

    provider = "azure"
    base_path = ""

    def _check_address(self, path, headers):
        assert path in ("/openai/v1/chat/completions", "/openai/v1/responses"), path
        assert (headers["api-key"] or headers["Authorization"]) in (KEY, f"Bearer {KEY}"), "bad key"

    def _read(self, path, headers, body):
        assert "max_tokens" not in body, "a reasoning model refuses it"
        if not path.endswith("/responses"):
            assert "tools" not in body, "a reasoning model refuses them here"
            return super()._read(path, headers, body)
        assert body["store"] is False, "the provider would keep the conversation"
        messages = [
            {"role": one["role"].replace("developer", "system"), "content": _text(one["content"])}
            for one in body["input"]
        ]
        tools = [{"type": one["type"], "function": one} for one in body["tools"]]
        return super()._read(path, headers, body | {"messages": messages, "tools": tools})

    def _write(self, answer):
        chat = super()._write(answer)
        if "input" not in self.asked[-1].body:
            return chat
        output = [{"type": "reasoning", "id": "rs_1", "summary": []}]
        if answer.text:
            text = {"type": "output_text", "text": answer.text, "annotations": []}
            output.append({"type": "message", "id": "m", "role": "assistant", "content": [text]})
        for call in chat["choices"][0]["message"]["tool_calls"] or []:
            output.append({"type": "function_call", "call_id": call["id"], **call["function"]})
        why = {"safety": "content_filter", "length": "max_output_tokens"}.get(answer.stop)
        end = {"status": "incomplete", "incomplete_details": {"reason": why}} if why else {}
        return {"id": "1", "model": MODEL, "status": "completed", "output": output} | end


class FakeDatedAzure(FakeOpenAI):
    provider = "azure"
    base_path = ""

    @property
    def settings(self):
        return super().settings | {"brain_api_version": "2024-10-21"}

    @property
    def agent(self):
        return super().agent | {"api_version": "2024-10-21"}

    def _check_address(self, path, headers):
        assert path == f"/openai/deployments/{MODEL}/chat/completions?api-version=2024-10-21", path
        assert headers["api-key"] == KEY, "the wrong key"


FAKES = (FakeGemini, FakeOpenAI, FakeAzure)


def _text(content):
    return content if isinstance(content, str) else content[0]["text"]


def _text_or_sound(parts):
    [part] = parts
    if "text" in part:
        return part["text"]
    sound = part["inlineData"]
    assert (sound.get("mimeType") or sound["mime_type"]) == "audio/wav"
    assert len(sound["data"]) < MAX_INLINE_BYTES, "too much inline data"
    return base64.urlsafe_b64decode(sound["data"])


def _check_flat(schema):
    assert schema["type"] == "object"
    assert set(schema["required"]) <= set(schema["properties"])
    for name, one in schema["properties"].items():
        assert set(one) <= {"type", "enum", "description", "items"}, name
        kind = one["items"]["type"] if one["type"] == "array" else one["type"]
        assert kind in ("string", "integer", "number", "boolean"), name


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        status, headers, pieces = self.server.fake.respond(self.path, self.headers, body)
        try:
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            for piece in pieces:
                self.wfile.write(piece.encode())
        except ConnectionError:
            pass  # the client gave up waiting

    def log_message(self, *_):
        pass
