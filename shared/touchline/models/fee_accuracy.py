"""How close fee estimates came to the fees paid."""

from dataclasses import dataclass
from datetime import date

import numpy as np

from touchline.kernels import Floats
from touchline.ledger.facts import Rows

VERDICT = np.dtype([
    ("day", "i4"), ("club", "i8"), ("open", "f4", 3), ("buyer", "f4", 3),
])  # fmt: skip
"""A deal's day and buying club, and its estimate, low and high in log euros from each quoter."""


@dataclass(frozen=True)
class FeeScore:
    log_error: float
    """The mean absolute difference between log estimate and log fee."""
    median_error: float
    """The median of the absolute difference over the fee."""
    bias: float
    """The median of log estimate less log fee: above 0, estimates ran high."""
    r_squared: float
    gain: float
    """The share by which ``log_error`` is below the market value's."""
    coverage: float | None
    """The share of fees inside the 80% range."""


@dataclass(frozen=True)
class FeeAccuracy:
    """Walk-forward, on the last deals before the cut-off that had a fresh market value."""

    first_deal: date
    last_deal: date
    deals: int
    market_value: FeeScore
    open: FeeScore
    buyer: FeeScore


@dataclass(frozen=True)
class FeeRecord:
    """What earlier models said of deals that they had not seen."""

    accuracy: FeeAccuracy
    player_ids: list[str]
    verdicts: Rows


def score(
    estimates: Floats, fees: Floats, values: Floats, inside: Floats | None = None
) -> FeeScore:
    """From log euros. ``inside`` says which fees fell within their range."""
    errors = estimates - fees
    log_error, baseline = np.abs(errors).mean(), np.abs(values - fees).mean()
    return FeeScore(
        log_error=float(log_error),
        median_error=float(np.median(np.abs(np.expm1(errors)))),
        bias=float(np.median(errors)),
        r_squared=float(1 - np.mean(errors**2) / fees.var()) if fees.var() else 0.0,
        gain=float(1 - log_error / baseline) if baseline else 0.0,
        coverage=None if inside is None or not len(inside) else float(inside.mean()),
    )
