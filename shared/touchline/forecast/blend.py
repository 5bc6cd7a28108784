"""The forecast made before a window opens: five members, weighted by their earlier errors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from touchline.forecast import members, ranges
from touchline.forecast.fits import Fits
from touchline.forecast.history import History
from touchline.forecast.predictors import average_series, lagged, usual_level
from touchline.forecast.trend import prophet
from touchline.forecast.windows import WINDOWS_A_YEAR, Window
from touchline.kernels import Floats

LAST_YEAR = "same window last year"


def _forest(history: History, fits: Fits) -> Floats:
    result = fits.of("forest", lambda _: members.random_forest(history), history.eur)
    return result.reshape(history.eur.shape)


MEMBERS: dict[str, Callable[[History, Fits], Floats]] = {
    "pooled autoregression": lambda history, _: members.pooled_autoregression(history),
    "random forest": _forest,
    "Prophet": prophet,
    "autoregression": lambda history, _: members.autoregression(history),
    LAST_YEAR: lambda history, _: members.same_window_last_year(history),
}

FEWEST_SEASONS = 2
"""With fewer complete summers or winters than this, a league gets no forecast."""

# These were chosen on the windows from summer 2005 to January 2015.
TRIALS = 10
"""How many of the latest windows the members are tried on."""
SHARPNESS = 40
"""A member's weight goes as its error to minus this power: 2% more error about halves it."""


@dataclass(frozen=True)
class Forecast:
    """One league's window. Arrays run over `FLOWS`, after `MEMBERS` where they have two axes."""

    eur: Floats
    members: Floats
    weights: Floats
    """By member."""
    past_errors: Floats
    """Each member's absolute error over spend, in this league's trials."""
    horizon: int
    """Windows since the league's last complete one."""
    seasons: int
    """How many such windows the league has completed."""
    scale: float
    spread: float

    def range(self, flow: int, share: float = 1.0) -> ranges.Range:
        """For this share of one flow's spend."""
        spread = self.spread * (1 + ranges.TIMING * (1 - share))
        return ranges.Range.around(float(self.eur[flow]) * share, self.scale, spread)


Forecasts = dict[tuple[str, Window], Forecast]


def forecast(history: History, through: Window, fits: Fits) -> Forecasts:
    """For each league's windows after its last complete one, up to and including ``through``."""
    ahead = history.through(through)
    if not ahead.wanted.any():
        return {}
    guesses = _guesses(ahead, fits)
    tried, truth = _trials(history, fits)
    weights = _weights(tried, truth)
    blended, scales = _blended(guesses, weights), _scales(ahead)
    spread = _spread(history, _blended(tried, weights), truth)
    past_errors, seasons, horizons = _errors(tried, truth), _seasons(ahead), ahead.horizons
    found: Forecasts = {}
    for league, at in np.argwhere(ahead.wanted & (seasons >= FEWEST_SEASONS)).tolist():
        present = weights * ~np.isnan(guesses[:, league, 0, at])
        horizon, known = int(horizons[league, at]), int(seasons[league, at])
        found[history.leagues[league], history.first + at] = Forecast(
            eur=blended[league, :, at],
            members=guesses[:, league, :, at],
            weights=present / present.sum(),
            past_errors=past_errors[:, league],
            horizon=horizon,
            seasons=known,
            scale=float(scales[at]),
            spread=spread * float(ranges.doubt(horizon, known)),
        )
    return found


def _guesses(history: History, fits: Fits) -> Floats:
    return np.stack([member(history, fits) for member in MEMBERS.values()])


def _trials(history: History, fits: Fits) -> tuple[Floats, Floats]:
    """What each member would have said before each of the latest windows, and what happened."""
    tried = np.full((len(MEMBERS), *history.eur.shape), np.nan)
    for at in np.flatnonzero(history.known.any(axis=0))[-TRIALS:].tolist():
        window = history.first + at
        tried[..., at] = _guesses(history.through(window - 1).through(window), fits)[..., at]
    return tried, history.eur


def _errors(tried: Floats, truth: Floats) -> Floats:
    misses = np.abs(tried - truth)
    spend = np.where(np.isnan(misses), 0, truth).sum(-1)
    return np.asarray(np.nansum(misses, -1) / np.where(spend > 0, spend, np.nan))


def _weights(tried: Floats, truth: Floats) -> Floats:
    """Each member is judged beside last year's figure, on the totals that it could forecast.

    Errors are evened, or else a few giant summers would decide.
    """
    misses = np.abs(ranges.evened(tried, 1) - ranges.evened(truth, 1))
    par = misses[list(MEMBERS).index(LAST_YEAR)]
    both = ~np.isnan(misses + par)
    own, baseline = (np.where(both, one, 0).sum(axis=(1, 2, 3)) + 1 for one in (misses, par))
    weights = np.clip(own / baseline, 0.5, 2) ** -SHARPNESS
    return np.asarray(weights / weights.sum())


def _blended(guesses: Floats, weights: Floats) -> Floats:
    present = np.tensordot(weights, ~np.isnan(guesses), 1)
    total = np.tensordot(weights, np.nan_to_num(guesses), 1)
    return np.asarray(total / np.where(present > 0, present, np.nan))


def _seasons(history: History) -> Floats:
    """By league and window: how many earlier windows of its name are known."""
    counts = np.zeros(history.known.shape)
    for half in range(WINDOWS_A_YEAR):
        known = history.known[:, half::WINDOWS_A_YEAR]
        counts[:, half::WINDOWS_A_YEAR] = known.cumsum(axis=1) - known
    return counts


def _scales(history: History) -> Floats:
    """By window, the usual size of an average series over a summer and a winter."""
    level = average_series(usual_level(history.eur, history.is_league)[history.is_league])[0, 0]
    return np.asarray((level + np.nan_to_num(lagged(level, 1), nan=1.0)) / 2)


def _spread(history: History, tried: Floats, truth: Floats) -> float:
    scale = _scales(history)
    doubt = ranges.doubt(1, _seasons(history))[:, np.newaxis]
    errors = (ranges.evened(truth, scale) - ranges.evened(tried, scale)) / doubt
    return ranges.spread_of(errors[~np.isnan(errors)])
