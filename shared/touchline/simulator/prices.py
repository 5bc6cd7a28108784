"""What players are truly worth, what valuers say, and what clubs pay.

The numbers are invented, to give prices of a familiar size. Effects add up in log euros.
"""

import numpy as np

from touchline.kernels import Floats, Integers
from touchline.simulator.players import AGE_CURVE, skill, years_past_peak
from touchline.simulator.tables import Table

AVERAGE_WORTH_EUR = 1_400_000
"""Of a player of skill zero at his peak, in the last season."""
PER_SKILL, SUPERSTAR_DAMPING = 1.25, 0.05
PROMISE_PRICED_IN = 0.55
"""The share of a young player's growth to come that is paid for today."""
PER_YEAR_PAST_PEAK = -0.11
SHOP_WINDOW = 0.25
"""For each point of his club's wealth."""
_BY_POSITION = np.array([-0.4, -0.1, 0.05, 0.2])

INFLATION, MARKET_MOOD = 0.06, 0.06
"""The price level's rise each season, and its spread about that trend."""

HYPE_MEMORY, HYPE_SHOCK = 0.6, 0.2
"""Valuers' errors: the share that lasts to the next valuation, and each valuation's new error."""

_BY_YEARS_LEFT = (0.5, 1, 2, 3, 5), (-0.6, -0.25, 0.0, 0.12, 0.2)
PER_BUYER_WEALTH = 0.22
HAGGLING, HAGGLING_TAILS = 0.27, 6
"""The scale and degrees of freedom of the Student's t that no model can explain."""

LOWEST_EUR, HIGHEST_EUR = 25_000, 250_000_000


def log_worth(players: Table, day: int | Integers, wealth: Floats, price_level: float) -> Floats:
    """The true worth on ``day`` of players at clubs of this wealth."""
    past_peak = years_past_peak(players, day)
    promise = AGE_CURVE * np.minimum(past_peak, 0) ** 2
    priced = skill(players, day) + PROMISE_PRICED_IN * promise
    worth: Floats = (
        np.log(AVERAGE_WORTH_EUR)
        + PER_SKILL * priced
        - SUPERSTAR_DAMPING * np.maximum(priced, 0) ** 2
        + PER_YEAR_PAST_PEAK * np.maximum(past_peak, 0)
        + _BY_POSITION[players["position"]]
        + SHOP_WINDOW * wealth
        + price_level
    )
    return worth


def price_level(rng: np.random.Generator, seasons_before_last: int) -> float:
    return rng.normal(-INFLATION * seasons_before_last, MARKET_MOOD)


def next_hype(rng: np.random.Generator, hype: Floats) -> Floats:
    return rng.normal(HYPE_MEMORY * hype, HYPE_SHOCK)


def log_fee(
    rng: np.random.Generator, worth: Floats, years_left: Floats, buyer_wealth: Floats
) -> Floats:
    return (
        worth
        + np.interp(years_left, *_BY_YEARS_LEFT)
        + PER_BUYER_WEALTH * buyer_wealth
        + HAGGLING * rng.standard_t(HAGGLING_TAILS, len(worth))
    )


def quoted(log_eur: Floats) -> Integers:
    """Euros as the press gives them: to two significant figures."""
    eur = np.exp(log_eur).clip(LOWEST_EUR, HIGHEST_EUR)
    unit = 10 ** (np.floor(np.log10(eur)).astype(np.int64) - 1)
    rounded: Integers = np.rint(eur / unit).astype(np.int64) * unit
    return rounded
