"""The voice channel. Importing it is cheap: the speech libraries load with the models."""

from tasktalk.adapters.voice.line import CloseCode, Hangup, Line
from tasktalk.adapters.voice.switchboard import Switchboard

__all__ = ["CloseCode", "Hangup", "Line", "Switchboard"]
