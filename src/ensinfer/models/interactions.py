"""One small hidden layer that corrects a logistic regression. Weight decay switches it off where edges are few."""

from typing import NamedTuple

import numpy as np

from ensinfer.numerics import sigmoid

UNITS = 16
DECAY = 80.0
FEW_EDGES = 300  # with so many the decay is doubled
ITERATIONS = 60


class Interactions(NamedTuple):
    hidden: np.ndarray  # features x units
    biases: np.ndarray
    output: np.ndarray
    direct: np.ndarray
    intercept: np.ndarray

    def __call__(self, table: np.ndarray) -> np.ndarray:
        """What to add to the log-odds."""
        return np.maximum(table @ self.hidden + self.biases, 0) @ self.output + table @ self.direct + self.intercept

    @classmethod
    def fit(
        cls,
        table: np.ndarray,
        labels: np.ndarray,
        weights: np.ndarray,
        log_odds: np.ndarray,
        seed: int,
    ) -> Interactions:
        from scipy.optimize import minimize

        # Decorrelated inputs need far fewer iterations.
        centre = table.mean(axis=0)
        spreads = table.std(axis=0) + np.float32(0.05)
        standard = (table - centre) / spreads
        variances, axes = np.linalg.eigh(standard.T @ standard / len(table))
        rotation = axes / np.sqrt(variances + 0.3) / spreads[:, None]
        inputs = (table - centre) @ rotation
        count = table.shape[1]
        weights = weights.astype(np.float32)
        decay = DECAY * (1 + FEW_EDGES / labels.sum())

        def unpack(values: np.ndarray) -> Interactions:
            hidden, *rest = np.split(values.astype(np.float32), np.cumsum([count * UNITS, UNITS, UNITS, count]))
            return cls(hidden.reshape(count, UNITS), *rest)

        def loss_and_gradient(values: np.ndarray) -> tuple[float, np.ndarray]:
            layer = unpack(values)
            active = np.maximum(inputs @ layer.hidden + layer.biases, 0)
            margins = log_odds + active @ layer.output + inputs @ layer.direct + layer.intercept
            misfits = weights * (np.log1p(np.exp(-np.abs(margins))) + margins.clip(0) - labels * margins)
            residuals = weights * (sigmoid(margins) - labels)
            passed = (active > 0) * residuals[:, None]
            gradient = np.concatenate(
                [
                    (inputs.T @ passed * layer.output).ravel(),
                    passed.sum(axis=0) * layer.output,
                    residuals @ active,
                    residuals @ inputs,
                    [residuals.sum()],
                ]
            )
            decayed = np.append(values[:-1], 0)
            return misfits.sum(dtype=np.float64) + decay / 2 * decayed @ decayed, gradient + decay * decayed

        start = np.zeros((count + 2) * UNITS + count + 1)
        start[: -count - 1] = np.random.default_rng(seed).normal(0, 0.1, (count + 2) * UNITS)
        layer = unpack(
            minimize(loss_and_gradient, start, jac=True, method="L-BFGS-B", options={"maxiter": ITERATIONS}).x
        )
        hidden = rotation @ layer.hidden
        direct = rotation @ layer.direct
        return cls(hidden, layer.biases - centre @ hidden, layer.output, direct, layer.intercept - centre @ direct)
