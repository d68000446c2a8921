"""Train, export and score the model: `python -m training CORPORA`."""

import argparse
from pathlib import Path

import torch

from tasktalk.router.brains.embedded.tagger import PACKAGED_MODEL, Tagger
from training import dataset
from training.batches import batches
from training.evaluate import report
from training.export import export, read_weights
from training.fit import fit
from training.network import Network
from training.pieces import cut_tokenizer


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        prog="python -m training", formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("corpora", type=Path, help="the folder of public corpora")
    add("--output", type=Path, default=PACKAGED_MODEL, help="where the int8 model goes")
    add("--work", type=Path, default=Path("build/brain"), help="for the checkpoint and mistakes")
    add("--resume", type=Path, help="a checkpoint or model.onnx to start from, with a new --seed")
    add("--steps", type=int, default=12000, help="batches of about 80 sentences")
    add("--minutes", type=float, default=float("inf"), help="a time limit; not repeatable")
    add("--rate", type=float, default=2e-4, help="the peak learning rate")
    add("--layers", type=int, default=8, help="how many of the encoder's 12 layers to keep")
    add("--threads", type=int, default=torch.get_num_threads(), help="processor threads")
    add("--seed", type=int, default=0, help="for the new weights and the order and variety of data")
    return parser.parse_args()


def main() -> None:
    options = parse_options()
    options.work.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(options.seed)
    torch.set_num_threads(options.threads)

    training, held_out = dataset.split(dataset.load(options.corpora))
    stream = dataset.Stream(training, options.corpora, options.seed)
    tokenizer, piece_ids = cut_tokenizer(
        [*(each.text for each in training), *stream.grammar.words()]
    )
    print(f"{len(training)} sentences, {len(held_out)} held out, {len(piece_ids)} pieces")

    network = Network(piece_ids, options.layers)
    if options.resume:
        read = read_weights if options.resume.suffix == ".onnx" else torch.load
        network.load_state_dict(read(options.resume))
    if options.steps:
        checkpoint = options.work / "checkpoint.pt"
        data = batches(stream, tokenizer, options.seed)
        fit(network, data, options.steps, options.rate, checkpoint, options.minutes)
    export(network, tokenizer, options.work, options.output)
    print(report(Tagger(options.output), held_out, options.work / "mistakes.txt"))


if __name__ == "__main__":
    main()
