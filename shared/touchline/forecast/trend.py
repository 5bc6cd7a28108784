"""Prophet, the slow member: a trend with turning points, of which winter is a fixed share."""

import logging

import numpy as np

from touchline.forecast.fits import Fits
from touchline.forecast.history import FURTHEST, History
from touchline.forecast.windows import WINDOWS_A_YEAR
from touchline.kernels import Floats

FEWEST_WINDOWS = 10
TURNING_POINTS = 6


def prophet(history: History, fits: Fits) -> Floats:
    """Fitted once a season, and to lists as imported, so that no live transfer causes a refit."""
    eur, wanted = history.eur.copy(), history.wanted
    for league in np.flatnonzero(wanted.any(axis=1)).tolist():
        ahead = np.flatnonzero(wanted[league])
        whole_seasons = ahead[0] - ahead[0] % WINDOWS_A_YEAR
        known = np.flatnonzero(history.known[league, :whole_seasons])
        if len(known) < FEWEST_WINDOWS:
            continue
        start = known[0] - known[0] % WINDOWS_A_YEAR
        for flow, series in enumerate(history.unamended_eur[league, :, start:whole_seasons]):
            eur[league, flow, ahead] = fits.of("prophet", _extended, series)[ahead - whole_seasons]
    return eur


def _extended(series: Floats) -> Floats:
    """The windows after a series that starts in a summer."""
    for chatty in "prophet", "prophet.plot", "cmdstanpy":
        logging.getLogger(chatty).disabled = True
    import pandas as pd
    from prophet import Prophet

    count = len(series) + FURTHEST + 1
    windows = pd.DataFrame(
        {
            # Only the spacing of the dates matters.
            "ds": pd.date_range("1900-07-01", periods=count, freq="6MS"),
            "winter": np.arange(count) % WINDOWS_A_YEAR,
        }
    )
    model = Prophet(
        n_changepoints=TURNING_POINTS,
        yearly_seasonality=False,
        weekly_seasonality=False,
        daily_seasonality=False,
        uncertainty_samples=0,
    ).add_regressor("winter", mode="multiplicative", standardize=False)
    # On series this short Prophet would choose Newton's method, which is ten times slower.
    model.fit(windows[: len(series)].assign(y=series), algorithm="LBFGS", seed=0)
    return np.asarray(model.predict(windows[len(series) :])["yhat"].clip(lower=0), np.float64)
