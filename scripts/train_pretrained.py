"""Train resources/pretrained.npz on our simulator's studies, and on nothing else.

Level-1 scores are kept in the given folder, so that a second run only fits the network. Studies below FIRST are left
for checking and for tuning `context`.
"""

import argparse
from pathlib import Path

import numpy as np

from ensinfer import parallel, storage
from ensinfer.engines.native import run_native
from ensinfer.engines.scores import Scores
from ensinfer.errors import NotApplicableError
from ensinfer.inputs.dataset import Dataset, Gold
from ensinfer.methods import METHODS
from ensinfer.numerics import sigmoid
from ensinfer.simulate.studies import random_study
from ensinfer.stacking.base import State
from ensinfer.stacking.evidence import Evidence
from ensinfer.stacking.pretrained import KNOWN, MODEL_FILE, PretrainedFeatures, forward
from ensinfer.stacking.training import Training

FIRST, LAST = 32, 200
FOREST_TREES = 100  # enough for the ranks that the network sees
PAIRS = 2000  # from each view of a study
HIDDEN, EPOCHS, BATCH, RATE, DECAY = 64, 10, 512, 3e-3, 0.1


def scored_study(number: int, folder: Path) -> tuple[Dataset, Gold, list[Scores]]:
    dataset, gold = random_study(number)
    for name in KNOWN:
        method, path = METHODS[name], folder / f"sim{number}" / f"{name}.npz"
        if not path.exists():
            fewer = {"n_trees": FOREST_TREES} if name in ("genie3", "dyngenie3", "outpredict") else {}
            try:
                run_native(method, dataset, method.parameters(**fewer)).save(path)
            except NotApplicableError as reason:
                Scores.skip(name, str(reason)).save(path)
    results = [Scores.load(folder / f"sim{number}" / f"{name}.npz") for name in KNOWN]
    return dataset, gold, [result for result in results if not result.skipped]


def views(dataset: Dataset, results: list[Scores], generator: np.random.Generator) -> list[Evidence]:
    """The study as users might bring it: whole, with some methods, without time, and as scores made elsewhere."""

    def some(share: float, among: list[Scores]) -> list[Scores]:
        return list(generator.choice(np.array(among), max(1, generator.binomial(len(among), share)), replace=False))

    timeless = [result for result in results if not METHODS[result.method].needs_time]
    classic = [result for result in results if not result.method.startswith("bayes")]
    chosen = [
        results,
        some(0.7, results),
        some(0.2, results),
        results[:1] + some(0.1, results[1:]),
        some(0.9, timeless),
        some(0.6, classic),
    ]
    *whole, foreign = (Evidence.collect(dataset, subset) for subset in chosen)
    return [*whole, Evidence(foreign.methods, foreign.scores, foreign.ranks, foreign.regulators, foreign.candidates)]


def train(table: np.ndarray, labels: np.ndarray, offsets: np.ndarray) -> State:
    """Logistic loss by AdamW. The offsets undo the oversampling of edges, so that outputs are true log-odds."""
    generator, columns = np.random.default_rng(0), table.shape[1]
    lowest, highest = np.quantile(table[::5], [0.0002, 0.9998], axis=0)
    scaling = {"lowest": lowest, "highest": highest, "centre": table.mean(axis=0), "spread": table.std(axis=0) + 0.01}
    learnt = {"hidden": generator.normal(0, columns**-0.5, (columns, HIDDEN)), "hidden_bias": np.zeros(HIDDEN)}
    learnt |= {"output": generator.normal(0, 0.01, HIDDEN), "direct": np.zeros(columns), "bias": np.array([-3.0])}
    weights = {name: values.astype(np.float32) for name, values in (scaling | learnt).items()}
    moments = {name: np.zeros((2, *values.shape), np.float32) for name, values in learnt.items()}
    steps = EPOCHS * len(table) // BATCH
    for step in range(steps):
        batch = generator.integers(len(table), size=BATCH)
        inputs, hidden, log_odds = forward(weights, table[batch])
        errors = (sigmoid(log_odds + offsets[batch]) - labels[batch]) / BATCH
        back = errors[:, None] * weights["output"] * (hidden > 0)
        gradients = {"hidden": inputs.T @ back, "hidden_bias": back.sum(axis=0), "output": errors @ hidden}
        gradients |= {"direct": errors @ inputs, "bias": errors.sum(keepdims=True)}
        rate = RATE * min(step / 200, 1 - step / steps)
        for name, gradient in gradients.items():
            mean, square = moments[name]
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights[name] -= rate * (mean / (np.sqrt(square) + 1e-8) + DECAY * weights[name] * ("bias" not in name))
    return weights


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    first, _, results = scored_study(FIRST, folder)
    columns = list(PretrainedFeatures(Evidence.collect(first, results)).of(np.arange(1)))

    def examples(number: int) -> list[tuple[np.ndarray, ...]]:
        dataset, gold, results = scored_study(number, folder)
        found = []
        for view, evidence in enumerate(views(dataset, results, np.random.default_rng(number))):
            training = Training.of(gold, gold.labelled, evidence.candidates)
            pairs, labels, weights = training.sample(PAIRS * (2 if view == 0 else 1), view)
            kept = np.zeros_like(evidence.candidates)
            kept.flat[pairs] = True
            table = PretrainedFeatures(evidence).table(np.arange(len(kept)), columns, kept)
            oversampling = np.log(weights[~labels][0] / weights[labels][0])
            found.append((table, labels, np.full(len(labels), oversampling, np.float32)))
        return found

    with parallel.using(parallel.available_cores()):
        parts = [part for study in parallel.each(examples, range(FIRST, LAST)) for part in study]
    weights = train(*map(np.concatenate, zip(*parts, strict=True)))
    storage.save(MODEL_FILE, "pretrained", {"columns": columns}, weights)


if __name__ == "__main__":
    main()
