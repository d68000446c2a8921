"""Carries voice calls over a WebSocket."""

from contextlib import suppress

from fastapi import APIRouter, WebSocket, WebSocketDisconnect

from tasktalk.adapters.voice import CallManager, CloseCode, Hangup

MAX_REASON_BYTES = 123


def voice_routes(calls: CallManager) -> APIRouter:
    routes = APIRouter()

    @routes.websocket("/api/{user_id}/voice")
    async def voice(socket: WebSocket, user_id: str) -> None:
        await socket.accept()
        await calls.serve(user_id, _SocketTransport(socket))

    return routes


class _SocketTransport:
    """Starlette raises RuntimeError for any use of a socket that has closed."""

    def __init__(self, socket: WebSocket) -> None:
        self._socket = socket

    async def receive(self) -> str | bytes:
        message = await self._socket.receive()
        if message["type"] == "websocket.disconnect":
            raise Hangup
        text: str | None = message.get("text")
        return message["bytes"] if text is None else text

    async def send(self, frame: str | bytes) -> None:
        try:
            if isinstance(frame, bytes):
                await self._socket.send_bytes(frame)
            else:
                await self._socket.send_text(frame)
        except (WebSocketDisconnect, RuntimeError) as error:
            raise Hangup from error

    async def close(self, code: CloseCode, reason: str) -> None:
        with suppress(WebSocketDisconnect, RuntimeError):
            await self._socket.close(
                code, reason.encode()[:MAX_REASON_BYTES].decode(errors="ignore")
            )
