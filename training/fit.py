"""The training loop."""

import time
from collections.abc import Iterable
from pathlib import Path

import torch
from torch import Tensor
from torch.nn import functional

from tasktalk.router.brains.embedded.tagger import (
    ACTION_COLUMNS,
    LANGUAGE_COLUMNS,
    START_COLUMN,
    TAG_COLUMNS,
)
from training.batches import Batch
from training.network import Network

_WARM_UP, _REPORT_STEPS = 0.04, 200
# Twice as fast where the processor has it, and slower where it is emulated.
_HAS_BFLOAT16 = torch.cpu.get_capabilities().get("avx512_bf16", False)


def loss_of(network: Network, batch: Batch) -> Tensor:
    with torch.autocast("cpu", enabled=_HAS_BFLOAT16):
        scores = network(*batch.inputs).flatten(0, 1)[batch.places].float()
    starts = batch.clauses.diff(prepend=torch.tensor([-1])) != 0
    start = functional.binary_cross_entropy_with_logits(scores[:, START_COLUMN], starts.float())
    tag = functional.cross_entropy(scores[:, TAG_COLUMNS], batch.tags, label_smoothing=0.01)
    language = functional.cross_entropy(scores[:, LANGUAGE_COLUMNS], batch.languages)

    # The tagger averages a clause's words; teaching each word too sharpens the clause's edges.
    by_word = scores[:, ACTION_COLUMNS]
    members = functional.one_hot(batch.clauses, len(batch.actions)).T.float()
    pooled = members @ by_word / members.sum(1, keepdim=True).clamp(min=1)
    action = functional.cross_entropy(pooled, batch.actions, label_smoothing=0.02)
    word_action = functional.cross_entropy(
        by_word, batch.actions[batch.clauses], label_smoothing=0.02
    )
    return 2 * tag + 3 * start + 0.7 * action + 0.3 * word_action + 0.1 * language


def fit(
    network: Network,
    batches: Iterable[Batch],
    steps: int,
    rate: float,
    checkpoint: Path,
    minutes: float = float("inf"),
) -> None:
    """Train for `steps`. If `minutes` would run out first, hurry the schedule to end by then."""
    fresh = [*network.head.parameters(), *network.flags.parameters()]
    pretrained = [each for each in network.parameters() if all(each is not new for new in fresh)]
    groups = [{"params": pretrained, "peak": rate}, {"params": fresh, "peak": 5 * rate}]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.01, fused=True)

    network.train()
    began, sentences, losses = time.monotonic(), 0, []
    for step, batch in enumerate(batches, start=1):
        seconds = time.monotonic() - began
        progress = max(step / steps, seconds / (60 * minutes))
        for group in optimiser.param_groups:
            slope = min(progress / _WARM_UP, 1, max(0, 1 - progress) / 0.75)
            group["lr"] = group["peak"] * slope
        loss = loss_of(network, batch)
        loss.backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()

        sentences += batch.sentence_count
        losses.append(loss.item())
        if step % _REPORT_STEPS == 0 or progress >= 1:
            mean = sum(losses) / len(losses)
            print(
                f"step {step}: loss {mean:.3f}, {sentences} sentences, {seconds:.0f} s", flush=True
            )
            torch.save(network.state_dict(), checkpoint)
            losses.clear()
        if progress >= 1:
            break
    network.eval()
