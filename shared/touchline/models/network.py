"""A small neural network that never breaks the directions it is given.

It is smooth where trees are stepped, so their errors differ and a blend beats either. It has one
hidden layer of rising units with positive outputs, and a direct path: an input whose weights all
have one sign can then move the result only that way.
"""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from touchline.features.table import Singles
from touchline.kernels import Floats, Integers, kernel

_UNITS = 12
_FURTHEST = 3.5
"""Inputs are clipped to this many standard deviations."""
_UNKNOWN = 0.5
"""The input that says a column is unknown."""
_INPUT_DECAY, _OUTPUT_DECAY, _DIRECT_DECAY = 80.0, 20.0, 150.0
"""Penalties on squared weights, against a loss summed over rows."""
_HUBER = 0.3
_STEPS = 100


@dataclass(frozen=True)
class Network:
    """The last of the units is the direct path, which is not bent."""

    centres: Floats
    scales: Floats
    known: Floats
    """By column and unit: the weight of the standardised value."""
    unknown: Floats
    """By column and unit: what is added instead when the value is unknown."""
    biases: Floats
    outputs: Floats

    @classmethod
    def fit(cls, matrix: Singles, target: Floats, weights: Floats, directions: Integers) -> Self:
        """``matrix`` has a row for each input. ``directions`` are 1, -1, or 0 for free."""
        missing = np.isnan(matrix)
        counts = np.maximum((~missing).sum(axis=1), 1)
        centres = np.nansum(matrix, axis=1, dtype=np.float64) / counts
        centred = np.nan_to_num(matrix - centres[:, None])
        scales = 1 / np.maximum(np.sqrt((centred**2).sum(axis=1) / counts), 1e-3)
        standard = np.clip(centred * scales[:, None], -_FURTHEST, _FURTHEST)
        inputs = np.vstack([standard, _UNKNOWN * missing, np.ones(len(target))], dtype=np.float32)
        signs = np.append(directions, np.zeros(len(matrix) + 1))
        layer, outputs = _descend(inputs, target - target.mean(), weights, signs)
        layer[-1, -1] += target.mean()
        known, unknown = np.split(layer[:-1], 2)
        return cls(centres, scales, known, _UNKNOWN * unknown, layer[-1], np.append(outputs, 1))

    def scaled(self, share: float) -> Self:
        return replace(self, outputs=share * self.outputs)

    def add_to(self, totals: Floats, matrix: Singles) -> None:
        weights = self.known, self.unknown, self.biases, self.outputs
        _forward(matrix, self.centres, self.scales, *weights, np.empty(len(self.biases)), totals)

    def contributions(self, matrix: Singles) -> tuple[float, Floats]:
        """The result for an average row, and how far each input moved each row away from that.

        A unit's change is shared among the inputs in proportion to what each fed it.
        """
        standard = (matrix - self.centres[:, None]) * self.scales[:, None]
        fed = np.clip(standard, -_FURTHEST, _FURTHEST)[:, :, None] * self.known[:, None]
        fed = np.where(np.isnan(fed), self.unknown[:, None], fed)
        shift, at_rest = fed.sum(axis=0), _bent(self.biases)
        gain = (_bent(self.biases + shift) - at_rest) / np.where(shift, shift, 1)
        return float(at_rest @ self.outputs), (fed * gain) @ self.outputs


def _bent(sums: Floats) -> Floats:
    return np.concatenate([np.tanh(sums[..., :-1]), sums[..., -1:]], axis=-1)


def _descend(
    inputs: Singles, target: Floats, weights: Floats, signs: Floats
) -> tuple[Floats, Floats]:
    """Minimise the weighted pseudo-Huber loss by L-BFGS, with the signs as bounds."""
    from scipy.optimize import Bounds, minimize

    shape = len(inputs), _UNITS + 1
    random = np.random.default_rng(0)
    start = random.normal(0, 0.1, shape)
    start[-1] *= 7  # Biases are spread out, so that the units bend in different places.
    start[:, -1] = 0
    start = np.where(signs[:, None], np.abs(start) * signs[:, None], start)
    decay = np.full(shape, _INPUT_DECAY)
    decay[:, -1], decay[-1] = _DIRECT_DECAY, 0
    decays = np.append(decay, np.full(_UNITS, _OUTPUT_DECAY))
    bounded = np.append(np.repeat(signs, shape[1]), np.ones(_UNITS))

    def loss(flat: Floats) -> tuple[float, Floats]:
        sums = flat[:-_UNITS].reshape(shape).T.astype(np.float32) @ inputs
        outputs, hidden = flat[-_UNITS:].astype(np.float32), np.tanh(sums[:-1])
        errors = outputs @ hidden + sums[-1] - target
        sizes = np.sqrt(errors**2 + _HUBER**2)
        pulls = (weights * errors / sizes).astype(np.float32)
        sums[:-1], sums[-1] = (1 - hidden**2) * outputs[:, None] * pulls, pulls
        gradient = np.append(inputs @ sums.T, hidden @ pulls) + decays * flat
        return (weights @ sizes + decays @ flat**2 / 2) / len(target), gradient / len(target)

    found = minimize(
        loss,
        np.append(start, np.full(_UNITS, 0.1)),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(np.where(bounded > 0, 0, -np.inf), np.where(bounded < 0, 0, np.inf)),
        options={"maxiter": _STEPS},
    ).x
    return found[:-_UNITS].reshape(shape), found[-_UNITS:]


@kernel
def _forward(
    matrix: Singles,
    centres: Floats,
    scales: Floats,
    known: Floats,
    unknown: Floats,
    biases: Floats,
    outputs: Floats,
    sums: Floats,
    totals: Floats,
) -> None:
    direct = len(biases) - 1
    for row in range(len(totals)):
        for unit in range(len(sums)):
            sums[unit] = biases[unit]
        for column in range(len(matrix)):
            value = (matrix[column, row] - centres[column]) * scales[column]
            weights = unknown if np.isnan(value) else known
            value = 1.0 if np.isnan(value) else max(-_FURTHEST, min(value, _FURTHEST))
            for unit in range(len(sums)):
                sums[unit] += value * weights[column, unit]
        for unit in range(len(sums)):
            totals[row] += outputs[unit] * (sums[unit] if unit == direct else np.tanh(sums[unit]))
