"""Makes the brain that the settings name."""

from functools import cache

from google.adk.models.base_llm import BaseLlm

from tasktalk import llm
from tasktalk.expertise.registry import Experts
from tasktalk.router.brains.cloud import CloudBrain
from tasktalk.router.brains.embedded.brain import EmbeddedBrain
from tasktalk.router.brains.embedded.examples import Examples
from tasktalk.router.brains.embedded.tagger import Tagger
from tasktalk.services.meaning import Encoder
from tasktalk.settings import Settings

_packaged_tagger = cache(Tagger)


def make_brain(settings: Settings, experts: Experts, encoder: Encoder) -> BaseLlm:
    embedded = EmbeddedBrain(tagger=_packaged_tagger(), examples=Examples(experts, encoder))
    endpoint = llm.brain_endpoint(settings)
    if endpoint is None:
        return embedded
    model = llm.connect(endpoint)
    return CloudBrain(
        model=model.model,
        llm=model,
        embedded=embedded,
        experts=experts,
        local_first=settings.brain_mode == "local-first",
        timeout_secs=settings.brain_timeout_secs,
    )
