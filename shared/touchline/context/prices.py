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
    ("recent_eur", "f4"),
])  # fmt: skip
"""Sums over earlier deals, each faded by its age on ``day``."""

_LEVEL_HALF_LIFE, _MONEY_HALF_LIFE = 730.0, 180.0
_WILDEST_PREMIUM = 1.5
"""One deal counts for no more than this log multiple of market value."""
_PRIOR_DEALS = 3.0
"""A level starts as if from this many ordinary deals, so that a first deal hardly shows."""
_ORDINARY_LOG_FEE = float(np.log(1_000_000))


def paid_deals(careers: Careers, before: int) -> tuple[Integers, Rows]:
    """Each permanent move for `SMALLEST_FEE` or more, oldest first: its player, and its `DEAL`."""
    places = np.flatnonzero(careers.facts["kind"] == facts.TRANSFER)
    moves = careers.facts.take(places)
    paid = (moves["eur"] >= SMALLEST_FEE) & np.isin(moves["detail"], _PAID_KINDS)
    paid = np.flatnonzero(paid & (moves["day"] < before))
    paid = paid[np.argsort(moves["day"][paid], kind="stable")]
    moves, who = moves.take(paid), np.searchsorted(careers.starts, places[paid], "right") - 1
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
    """How one party has dealt lately. A party with no deals looks like an ordinary one."""

    log_fee: Floats
    premium: Floats
    """The mean log of fee over market value."""
    recent_eur: Floats


@dataclass(frozen=True)
class Trade:
    """One side of the deals, summed by party."""

    sums: Timeline

    @classmethod
    def build(cls, parties: Integers, deals: Rows) -> Self:
        known = np.flatnonzero(parties != NO_KEY)
        known = known[np.argsort(parties[known], kind="stable")]
        rows = blank(len(known), _TRADE)
        _accumulate(parties[known], deals.take(known), rows)
        return cls(Timeline.of(parties[known], rows))

    def at(self, parties: Integers, days: Integers) -> Trading:
        levels = np.empty((3, len(days)))
        _read(self.sums.at(parties, days), days, levels)
        return Trading(*levels)


@dataclass(frozen=True)
class Prices:
    club_sales: Trade
    club_purchases: Trade
    market_sales: Trade
    market_purchases: Trade
    nationalities: Trade

    @classmethod
    def build(cls, deals: Rows, leagues: Leagues) -> Self:
        days = deals["day"].astype(np.int64)
        clubs = deals["seller"], deals["buyer"]
        markets = (leagues.at(side, days)["market"] for side in clubs)
        parties = *clubs, *markets, deals["nationality"]
        return cls(*(Trade.build(party, deals) for party in parties))


@kernel
def _accumulate(parties: Integers, deals: Any, rows: Any) -> None:
    for place in range(len(deals)):
        deal, row = deals[place], rows[place]
        row.day, row.deals, row.log_fees, row.recent_eur = deal.day, 1, np.log(deal.fee), deal.fee
        row.valued = row.premiums = 0
        if deal.value:
            premium = np.log(deal.fee / deal.value)
            row.valued, row.premiums = 1, max(-_WILDEST_PREMIUM, min(premium, _WILDEST_PREMIUM))
        if place and parties[place] == parties[place - 1]:
            last = rows[place - 1]
            kept = 0.5 ** ((row.day - last.day) / _LEVEL_HALF_LIFE)
            row.deals += kept * last.deals
            row.log_fees += kept * last.log_fees
            row.valued += kept * last.valued
            row.premiums += kept * last.premiums
            row.recent_eur += 0.5 ** ((row.day - last.day) / _MONEY_HALF_LIFE) * last.recent_eur


@kernel
def _read(sums: Any, days: Integers, levels: Floats) -> None:
    for place in range(len(days)):
        last = sums[place]
        log_fee, premium, recent_eur = _ORDINARY_LOG_FEE, 0.0, 0.0
        if last.deals > 0:
            kept = 0.5 ** ((days[place] - last.day) / _LEVEL_HALF_LIFE)
            above = last.log_fees - last.deals * _ORDINARY_LOG_FEE
            log_fee += kept * above / (kept * last.deals + _PRIOR_DEALS)
            premium = kept * last.premiums / (kept * last.valued + _PRIOR_DEALS)
            recent_eur = 0.5 ** ((days[place] - last.day) / _MONEY_HALF_LIFE) * last.recent_eur
        levels[0, place], levels[1, place], levels[2, place] = log_fee, premium, recent_eur
