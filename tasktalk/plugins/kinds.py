"""Turns each kind of plug-in into the part that the rest of TaskTalk works with."""

from functools import partial

from tasktalk.adapters.voice.engines.loader import Fetch
from tasktalk.errors import Invalid
from tasktalk.expertise.registry import Experts
from tasktalk.plugins.brain import Brain, ask
from tasktalk.plugins.channel import Channel
from tasktalk.plugins.discovery import Kind, Plugins
from tasktalk.plugins.expert import Expert
from tasktalk.plugins.speech import Recogniser, Synthesiser, fetch_with
from tasktalk.plugins.validation import validated
from tasktalk.router.brains.cloud import Ask
from tasktalk.services.text.embeddings import Encoder
from tasktalk.settings import Settings

BASES: dict[Kind, type] = {
    "channel": Channel,
    "expert": Expert,
    "brain": Brain,
    "recogniser": Recogniser,
    "synthesiser": Synthesiser,
}


def kind_of(given: object) -> Kind:
    for kind, base in BASES.items():
        if isinstance(given, type) and issubclass(given, base):
            return kind
    names = ", ".join(base.__name__ for base in BASES.values())
    raise Invalid(f"A plug-in is a subclass, not an instance, of one of {names}.")


def experts(plugins: Plugins, built_in: Experts, encoder: Encoder) -> Experts:
    return plugins.each("expert", Expert, partial(validated, encoder=encoder), taken=built_in)


def brain(plugins: Plugins, settings: Settings) -> Ask | None:
    chosen = plugins.chosen("brain", Brain, settings)
    return partial(ask, chosen) if chosen else None


def speech(plugins: Plugins, settings: Settings) -> Fetch:
    return fetch_with(
        plugins.chosen("recogniser", Recogniser, settings),
        plugins.chosen("synthesiser", Synthesiser, settings),
    )
