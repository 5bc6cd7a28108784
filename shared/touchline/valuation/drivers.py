"""Turns effects on a logarithm into euros that add up."""

import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from touchline.features import TOPICS


@dataclass(frozen=True)
class Driver:
    name: str
    effect_eur: int
    effect_percent: float
    """As a multiplier of its own: the drivers' multipliers compound to the whole change."""


def by_topic(effects: Mapping[str, float]) -> dict[str, float]:
    """Feature columns' effects, summed under the football words for them."""
    summed: defaultdict[str, float] = defaultdict(float)
    for column, effect in effects.items():
        summed[TOPICS[column]] += effect
    return dict(summed)


def split(start_eur: int, end_eur: int, effects: Mapping[str, float]) -> list[Driver]:
    """Share the change between two positive amounts among log effects, the largest first.

    Each effect is priced at the logarithmic mean of the two amounts, so their order does not
    matter. The largest takes the rounding, and the drivers add up to the change exactly.
    """
    change = end_eur - start_eur
    price = change / math.log(end_eur / start_eur) if change else start_eur
    ranked = sorted(effects.items(), key=lambda item: (-abs(item[1]), item[0]))
    amounts = [round(price * effect) for _, effect in ranked]
    amounts[0] += change - sum(amounts)
    return [
        Driver(name, amount, round(100 * math.expm1(effect), 1))
        for (name, effect), amount in zip(ranked, amounts, strict=True)
        if amount
    ]
