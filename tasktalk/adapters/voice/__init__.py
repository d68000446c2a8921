"""The voice channel. Importing it is cheap: the speech libraries load with the models."""

from tasktalk.adapters.voice.call.call_manager import CallManager
from tasktalk.adapters.voice.call.transport import CloseCode, Hangup, Transport

__all__ = ["CallManager", "CloseCode", "Hangup", "Transport"]
