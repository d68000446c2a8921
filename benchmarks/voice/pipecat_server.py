"""Pipecat's usual pipeline with its defaults, behind as much of TaskTalk's protocol as is timed.

It runs in Pipecat's own environment, so it imports nothing from TaskTalk.
"""

import argparse
import json
from pathlib import Path

import uvicorn
from fastapi import FastAPI, WebSocket
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.frames import frames
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.processors.frame_processor import FrameDirection, FrameProcessor
from pipecat.serializers.base_serializer import FrameSerializer
from pipecat.services.piper.tts import PiperTTSService
from pipecat.services.whisper.stt import WhisperSTTService
from pipecat.transports.websocket.fastapi import FastAPIWebsocketParams, FastAPIWebsocketTransport
from pipecat.workers.runner import WorkerRunner

from benchmarks.voice.marks import mark

INPUT_HZ = 16_000
OUTPUT_HZ = 24_000
REPLY = "Added milk to Shopping."
LONG_REPLY = "You have four things to do. Renew the passport, descale the kettle, and two more."


class Wire(FrameSerializer):
    async def serialize(self, frame: frames.Frame) -> str | bytes | None:
        match frame:
            case frames.OutputAudioRawFrame():
                return frame.audio
            case frames.InterruptionFrame():
                return json.dumps({"type": "interrupted"})
            case frames.OutputTransportMessageUrgentFrame():
                return json.dumps(frame.message)
        return None

    async def deserialize(self, data: str | bytes) -> frames.Frame:
        if isinstance(data, bytes):
            return frames.InputAudioRawFrame(data, INPUT_HZ, 1)
        return frames.InputTransportMessageFrame(json.loads(data))


class Stopwatch(FrameProcessor):
    """Sits just after the recogniser."""

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        match frame:
            case frames.VADUserStoppedSpeakingFrame():
                mark("paused")
            case frames.TranscriptionFrame():
                mark("recognised")
        await self.push_frame(frame, direction)


class Brain(FrameProcessor):
    """Stands where the language model would, and costs nothing."""

    async def process_frame(self, frame: frames.Frame, direction: FrameDirection) -> None:
        await super().process_frame(frame, direction)
        match frame:
            case frames.LLMContextFrame(context=context):
                mark("decided")
                said = [turn["content"] for turn in context.messages if turn["role"] == "user"]
                context.set_messages([])
                await self._post("caption", text=" ".join(said), amends=False)
                await self._reply(REPLY)
            case frames.InputTransportMessageFrame(message={"type": "start"}):
                await self._post("ready")
            case frames.InputTransportMessageFrame(message={"type": "text"}):
                await self._reply(LONG_REPLY)
            case frames.InputTransportMessageFrame(message={"type": "hush"}):
                await self.broadcast_interruption()
            case _:
                await self.push_frame(frame, direction)

    async def _post(self, kind: str, **fields: object) -> None:
        await self.push_frame(frames.OutputTransportMessageUrgentFrame({"type": kind, **fields}))

    async def _reply(self, text: str) -> None:
        await self.push_frame(frames.LLMFullResponseStartFrame())
        await self.push_frame(frames.LLMTextFrame(text))
        await self.push_frame(frames.LLMFullResponseEndFrame())


def create_app(whisper: Path, voice: Path) -> FastAPI:
    app = FastAPI()

    @app.get("/readyz")
    def ready() -> None: ...

    @app.websocket("/voice")
    async def call(socket: WebSocket) -> None:
        await socket.accept()
        wire = FastAPIWebsocketParams(
            audio_in_enabled=True, audio_out_enabled=True, serializer=Wire()
        )
        transport = FastAPIWebsocketTransport(socket, wire)
        user, assistant = LLMContextAggregatorPair(
            LLMContext(), user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
        )
        recogniser = WhisperSTTService(
            compute_type="int8", settings=WhisperSTTService.Settings(model=str(whisper))
        )
        synthesiser = PiperTTSService(
            download_dir=voice.parent, settings=PiperTTSService.Settings(voice=voice.stem)
        )
        hearing = [transport.input(), recogniser, Stopwatch(), user]
        worker = PipelineWorker(
            Pipeline([*hearing, Brain(), synthesiser, transport.output(), assistant]),
            params=PipelineParams(audio_in_sample_rate=INPUT_HZ, audio_out_sample_rate=OUTPUT_HZ),
            enable_rtvi=False,
            idle_timeout_secs=None,
        )
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(worker)
        await runner.run()

    return app


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("whisper", type=Path)
    parser.add_argument("voice", type=Path)
    parser.add_argument("--port", type=int, required=True)
    args = parser.parse_args()
    uvicorn.run(create_app(args.whisper, args.voice), port=args.port, log_level="warning")
