"""The ABI paper's comparison on MRPC's sentence pairs: error by epoch beside back-propagation, and accuracy."""

import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from workspaces import parser

from learners.ml.encoder import Encoder, default_encoder
from learners.ml.logistic import LogisticModel
from learners.synonyms.labelled_pairs import read_examples
from learners.synonyms.network import ABI, HIDDEN_UNITS, MAX_EPOCHS, TRAINING_SHARE
from learners.synonyms.texts import TextMatcher, text_features

EPOCHS = (0, 1, 2, 5, 10, 25, 50, 100, MAX_EPOCHS)


def back_propagation(inputs: np.ndarray, same: np.ndarray, seed: int) -> list[tuple[float, float]]:
    """The same network and split, by minibatch gradient descent with momentum."""
    torch.manual_seed(seed)
    layers = torch.nn.Linear(inputs.shape[1], HIDDEN_UNITS), torch.nn.Sigmoid(), torch.nn.Linear(HIDDEN_UNITS, 1)
    network, cut = torch.nn.Sequential(*layers), round(TRAINING_SHARE * len(same))
    optimiser = torch.optim.SGD(network.parameters(), lr=0.02, momentum=0.9)
    rows, targets, errors = torch.from_numpy(inputs), torch.from_numpy(same).float(), []
    for _ in range(MAX_EPOCHS + 1):
        squared = (network(rows)[:, 0] - targets).detach() ** 2
        errors.append((float(squared[:cut].mean().sqrt()), float(squared[cut:].mean().sqrt())))
        for batch in torch.randperm(cut).split(64):
            optimiser.zero_grad()
            torch.nn.functional.mse_loss(network(rows[batch])[:, 0], targets[batch]).backward()
            optimiser.step()
    return errors


def main() -> None:
    given = parser(__doc__).parse_args()
    train, test = (read_examples(given.data / f"text/mrpc/msr_paraphrase_{part}.txt") for part in ("train", "test"))
    same, truth = np.array(list(train.values())), np.array(list(test.values()))
    with tempfile.TemporaryDirectory() as folder:
        encoder = Encoder(default_encoder("en"), given.keep or Path(folder))
        features, unseen = text_features(list(train), encoder), text_features(list(test), encoder)
        answers = {
            "ABI": [
                TextMatcher.trained(list(train), list(same), encoder, seed).probabilities(list(test))
                for seed in range(given.seeds)
            ],
            "logistic regression": [LogisticModel.fitted(features, same).probabilities(unseen)[:, 0]],
            "cosine": [LogisticModel.fitted(features[:, :1], same).probabilities(unseen[:, :1])[:, 0]],
            "always the same": [np.ones(len(truth))],
        }
    print(f"{len(train):,} pairs to train, {len(test):,} to test\n{'':<22}accuracy      F1")
    for method, runs in answers.items():
        said = np.array(runs) > 0.5
        f1 = 2 * (said & truth).sum(1) / (said.sum(1) + truth.sum())
        print(f"{method:<22}{(said == truth).mean():>8.1%}{f1.mean():>8.1%}")

    curves = defaultdict(list)
    for seed in range(given.seeds):
        order = np.random.default_rng(seed).permutation(len(same))
        network = ABI.trained(features[order], same[order], seed, patience=MAX_EPOCHS)
        curves["ABI"].append([network.errors[min(epoch, len(network.errors) - 1)] for epoch in EPOCHS])
        errors = back_propagation(network.inputs(features[order])[:, :-1], same[order], seed)
        curves["back-propagation"].append([errors[epoch] for epoch in EPOCHS])
    print(f"\n{'RMS error at epoch':<28}" + "".join(f"{epoch:>7}" for epoch in EPOCHS))
    for method, runs in curves.items():
        for share, errors in zip(("training", "held out"), np.mean(runs, 0).T, strict=True):
            print(f"{method + ', ' + share:<28}" + "".join(f"{error:>7.3f}" for error in errors))


if __name__ == "__main__":
    main()
