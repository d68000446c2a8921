"""Makes the brain that the settings name."""

from functools import cache, partial

from tasktalk import llm
from tasktalk.expertise.registry import Experts
from tasktalk.router.brains.cloud import Ask, CloudBrain, LettingItLoad, ask_with_account
from tasktalk.router.brains.embedded.brain import EmbeddedBrain
from tasktalk.router.brains.embedded.examples import Examples
from tasktalk.router.brains.embedded.tagger import Tagger
from tasktalk.router.understanding import Understander
from tasktalk.services.text.embeddings import Encoder
from tasktalk.settings import Settings

packaged_tagger = cache(Tagger)


def make_brain(
    settings: Settings, experts: Experts, encoder: Encoder, plugin: Ask | None = None
) -> Understander:
    embedded = EmbeddedBrain(tagger=packaged_tagger(), examples=Examples(experts, encoder))
    name, ask = settings.brain, plugin
    if endpoint := llm.brain_endpoint(settings):
        model = llm.connect(endpoint)
        name, ask = model.model, partial(ask_with_account, model)
        ask = LettingItLoad(ask) if endpoint.provider == "openai" and endpoint.url else ask
    if ask is None:
        return embedded
    return CloudBrain(
        model=name,
        ask=ask,
        embedded=embedded,
        experts=experts,
        local_first=settings.brain_mode == "local-first",
        timeout_secs=settings.brain_timeout_secs,
    )
