"""Paid deals, and the prices at which each club, market and nationality has been trading."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from touchline.context.leagues import Leagues
from touchline.context.situation import fresh_value, situations
from touchline.context.timeline import Timeline, blank
from touchline.kernels import Floats, Integers, kernel
from touchline.ledger import facts
from touchline.ledger.careers import Careers
from touchline.ledger.facts import NO_KEY, Rows

DEAL = np.dtype([
    ("day", "i4"), ("born", "i4"), ("contract_until", "i4"), ("position", "u1"), ("role", "u1"),
    ("seller", "i8"), ("buyer", "i8"), ("fee", "i8"), ("value", "i8"), ("nationality", "i8"),
])  # fmt: skip
"""``value`` is the fresh market value on the day before, or 0."""

SMALLEST_FEE = 100_000
"""Lesser fees are mostly training compensation, and say little about a price."""

_PAID_KINDS = [facts.TRANSFER_KINDS.index(kind) for kind in ("unknown", "permanent")]

_TRADE = np.dtype([
    ("day", "i4"), ("deals", "f4"), ("log_fees", "f4"), ("valued", "f4"), ("premiums", "f4"),
    ("eur", "f4"),
])  # fmt: skip
"""Sums over earlier deals, each faded by its age on ``day``."""

_HABIT_DAYS, _LATELY_DAYS = 730.0, 180.0
"""Half-lives: of how a party usually deals, and of how it has been dealing of late."""
_WILDEST_PREMIUM = 1.5
"""One deal counts for no more than this log multiple of market value."""
_PRIOR_DEALS = 1.5
"""A level starts as if from this many ordinary deals, so that a first deal does not set it."""
_ORDINARY_LOG_FEE = float(np.log(1_000_000))


def paid_deals(careers: Careers, before: int) -> tuple[Integers, Rows]:
    """Each permanent move for `SMALLEST_FEE` or more, oldest first: its player, and its `DEAL`."""
    places = np.flatnonzero(careers.facts["kind"] == facts.TRANSFER)
    moves = careers.facts.take(places)
    paid = (moves["eur"] >= SMALLEST_FEE) & np.isin(moves["detail"], _PAID_KINDS)
    kept = np.flatnonzero(paid & (moves["day"] < before))
    kept = kept[np.argsort(moves["day"][kept], kind="stable")]
    moves, who = moves.take(kept), np.searchsorted(careers.starts, places[kept], "right") - 1
    eves = moves["day"].astype(np.int64) - 1
    situation = situations(careers, who, eves)
    deals = np.empty(len(who), DEAL)
    deals["day"], deals["fee"] = moves["day"], moves["eur"]
    deals["seller"], deals["buyer"] = moves["other"], moves["club"]
    deals["value"] = fresh_value(situation, eves)
    deals["contract_until"] = situation["contract_until"]
    for field in ("born", "position", "role", "nationality"):
        deals[field] = careers.profiles[field][who]
    return who, deals


@dataclass(frozen=True)
class Trading:
    """How one party has dealt. A party with no deals looks like an ordinary one."""

    log_fee: Floats
    premium: Floats
    """The mean log of fee over market value."""
    eur: Floats
    """Its faded total."""


@dataclass(frozen=True)
class Trade:
    """One side of the deals, summed by party."""

    sums: Timeline
    half_life: float

    @classmethod
    def build(cls, parties: Integers, deals: Rows, half_life: float) -> Self:
        known = np.flatnonzero(parties != NO_KEY)
        known = known[np.argsort(parties[known], kind="stable")]
        rows = blank(len(known), _TRADE)
        _accumulate(parties[known], deals.take(known), half_life, rows)
        return cls(Timeline.of(parties[known], rows), half_life)

    def at(self, parties: Integers, days: Integers) -> Trading:
        levels = np.empty((3, len(days)))
        _read(self.sums.at(parties, days), days, self.half_life, levels)
        return Trading(*levels)


@dataclass(frozen=True)
class Prices:
    club_sales: Trade
    club_purchases: Trade
    market_sales: Trade
    market_purchases: Trade
    nationalities: Trade
    club_sales_lately: Trade
    club_purchases_lately: Trade
    market_purchases_lately: Trade

    @classmethod
    def build(cls, deals: Rows, leagues: Leagues) -> Self:
        days = deals["day"].astype(np.int64)
        clubs = deals["seller"], deals["buyer"]
        selling, buying = (leagues.at(side, days)["market"] for side in clubs)
        habits = *clubs, selling, buying, deals["nationality"]
        return cls(
            *(Trade.build(parties, deals, _HABIT_DAYS) for parties in habits),
            *(Trade.build(parties, deals, _LATELY_DAYS) for parties in (*clubs, buying)),
        )


@kernel
def _accumulate(parties: Integers, deals: Any, half_life: float, rows: Any) -> None:
    for place in range(len(deals)):
        deal, row = deals[place], rows[place]
        row.day, row.deals, row.log_fees, row.eur = deal.day, 1, np.log(deal.fee), deal.fee
        row.valued = row.premiums = 0
        if deal.value:
            premium = np.log(deal.fee / deal.value)
            row.valued, row.premiums = 1, max(-_WILDEST_PREMIUM, min(premium, _WILDEST_PREMIUM))
        if place and parties[place] == parties[place - 1]:
            last = rows[place - 1]
            kept = 0.5 ** ((row.day - last.day) / half_life)
            row.deals += kept * last.deals
            row.log_fees += kept * last.log_fees
            row.valued += kept * last.valued
            row.premiums += kept * last.premiums
            row.eur += kept * last.eur


@kernel
def _read(sums: Any, days: Integers, half_life: float, levels: Floats) -> None:
    for place in range(len(days)):
        last = sums[place]
        log_fee, premium, eur = _ORDINARY_LOG_FEE, 0.0, 0.0
        if last.deals > 0:
            kept = 0.5 ** ((days[place] - last.day) / half_life)
            above = last.log_fees - last.deals * _ORDINARY_LOG_FEE
            log_fee += kept * above / (kept * last.deals + _PRIOR_DEALS)
            premium = kept * last.premiums / (kept * last.valued + _PRIOR_DEALS)
            eur = kept * last.eur
        levels[0, place], levels[1, place], levels[2, place] = log_fee, premium, eur
