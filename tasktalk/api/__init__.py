"""TaskTalk's public API: see docs/extending.md. Any other module may change without notice."""

from tasktalk.adapters.base import ModalityAdapter
from tasktalk.api.embedding import embed
from tasktalk.errors import Refusal
from tasktalk.expertise.base import Request, Result, Words
from tasktalk.plugins.auth import AuthenticatedUser
from tasktalk.plugins.brain import Brain, Call, Prompt
from tasktalk.plugins.channel import Channel
from tasktalk.plugins.expert import Expert, Turn
from tasktalk.plugins.host import Host
from tasktalk.plugins.speech import Recogniser, RecognitionStream, Synthesiser
from tasktalk.protocol import Cues, Draft, Language, Reply, Utterance
from tasktalk.router.formatting.base import Formatter
from tasktalk.router.formatting.plain import PlainFormatter
from tasktalk.router.formatting.text import TextFormatter
from tasktalk.router.formatting.voice import VoiceFormatter
from tasktalk.services.tasks.models import Task

__all__ = [
    "AuthenticatedUser",
    "Brain",
    "Call",
    "Channel",
    "Cues",
    "Draft",
    "Expert",
    "Formatter",
    "Host",
    "Language",
    "ModalityAdapter",
    "PlainFormatter",
    "Prompt",
    "Recogniser",
    "RecognitionStream",
    "Refusal",
    "Reply",
    "Request",
    "Result",
    "Synthesiser",
    "Task",
    "TextFormatter",
    "Turn",
    "Utterance",
    "VoiceFormatter",
    "Words",
    "embed",
]
