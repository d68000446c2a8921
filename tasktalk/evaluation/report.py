"""Words the outcomes of a file of dialogues."""

from collections import Counter
from collections.abc import Iterator
from statistics import median

from tasktalk.evaluation.playing import Outcome


def failures(outcomes: list[Outcome]) -> Iterator[str]:
    for outcome in outcomes:
        if outcome.passed:
            continue
        verdict = outcome.verdict
        label = "HARM" if verdict.harm else "STRAY WRITE" if verdict.stray_write else "FAILED"
        yield f"{label} {outcome.dialogue.id}"
        for exchange in outcome.exchanges:
            yield f"  > {exchange.message}"
            yield f"  < {' '.join(exchange.reply.reply.split())}"
        yield from (f"  ! {fault}" for fault in verdict.faults)
        yield ""


def summary(outcomes: list[Outcome]) -> Iterator[str]:
    tags = sorted({outcome.dialogue.tag for outcome in outcomes})
    groups = [(tag, [one for one in outcomes if one.dialogue.tag == tag]) for tag in tags]
    width = max(map(len, [*tags, "all"]))
    for tag, group in [*groups, ("all", outcomes)]:
        passed = sum(outcome.passed for outcome in group)
        yield f"{tag:<{width}} {f'{passed}/{len(group)}':>9} {passed / len(group):7.1%}"

    exchanges = [exchange for outcome in outcomes for exchange in outcome.exchanges]
    traces = [trace for exchange in exchanges if (trace := exchange.reply.trace)]
    brains = Counter(trace.brain for trace in traces).most_common()
    yield ""
    yield f"wrong writes: {sum(outcome.verdict.wrong_write for outcome in outcomes)}"
    yield f"harm: {sum(outcome.verdict.harm for outcome in outcomes)}"
    yield f"stray writes: {sum(outcome.verdict.stray_write for outcome in outcomes)}"
    yield f"median turn: {median(exchange.ms for exchange in exchanges):.0f} ms"
    yield f"turns: {len(exchanges)} ({', '.join(f'{brain} {count}' for brain, count in brains)})"
    yield f"fell back to the embedded brain: {sum(trace.model_calls > 1 for trace in traces)}"
