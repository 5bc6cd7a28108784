"""What the year-ahead models read, and how they are grown. Chosen on dates before July 2021."""

from dataclasses import dataclass

import numpy as np

from touchline.days import DAYS_PER_YEAR
from touchline.kernels import Integers
from touchline.models.boosting import Recipe


@dataclass(frozen=True)
class Subject:
    """A thing whose change in a year is forecast."""

    recipe: Recipe
    difficulty: tuple[str, ...]
    """What the width of a range may depend on."""
    needs: str
    """What a case is, to say that there are too few."""
    years: int
    """The model learns from this many years of cases."""

    def recent(self, days: Integers) -> Integers:
        """The places of the cases to learn from."""
        return np.flatnonzero(days >= days.max() - self.years * DAYS_PER_YEAR)


_PLAYER = ("age", "position", "role", "height_cm", "day_of_year")
_VALUE = (
    "log_value", "value_age", "trend_half_year", "trend_year", "trend_two_years", "last_change",
    "change_before_last", "below_peak", "years_valued", "years_since_rise", "years_since_fall",
    "valuation_gap",
)  # fmt: skip
_FORM = (
    "minutes_last_year", "minutes_year_before", "minutes_per_game", "recent_minutes",
    "output_per_90", "recent_output", "years_since_played", "matches_lately",
)  # fmt: skip
_QUALITY = ("quality", "quality_attack", "quality_over_club", "quality_trend_year")
_CLUB = (
    "club_strength", "club_above_league", "league_strength", "squad_level", "value_over_squad",
    "club_form", "club_trend",
)  # fmt: skip
_CAREER = (
    "contract_years", "contract_age", "free_agent", "on_loan", "years_at_club", "years_since_moved",
    "moved_since_valued", "rise_since_moved", "step_taken", "years_since_bought", "last_premium",
    "value_over_last_fee",
)  # fmt: skip
_DETAIL = (
    "plays_wide", "home_grown", "earlier_peak", "moves", "last_fee", "rise_since_bought", "loans",
    "years_since_loan", "rise_since_loaned", "loan_club_strength", "goals_last_year",
    "assists_last_year", "form_age", "club_abroad", "squad_rank", "seller_strength", "seller_fees",
    "seller_premium", "seller_buying_fees", "seller_income", "seller_spending", "quality_defence",
    "quality_certainty", "quality_trend_half_year", "results_over_expected",
)  # fmt: skip

VALUE = Subject(
    Recipe(
        (*_PLAYER, *_VALUE, *_FORM, *_QUALITY, *_CLUB, *_CAREER, *_DETAIL),
        trees=200,
        depth=6,
        rate=0.06,
        min_leaf=100,
        column_share=0.35,
    ),
    ("age", "log_value", "years_valued", "trend_year", "last_change", "minutes_last_year"),
    "players valued in one year and again in the next",
    years=8,
)

QUALITY = Subject(
    Recipe(
        (
            *("age", "position", "day_of_year", "log_value", "trend_year", "trend_half_year"),
            *("quality_certainty", "results_over_expected", "quality_trend_half_year", "form_age"),
            *("years_at_club", "step_taken", "on_loan", *_FORM, *_QUALITY, *_CLUB),
        ),
        trees=80,
        depth=5,
        rate=0.12,
        min_leaf=80,
        linear=("quality_over_club",),
    ),
    ("age", "quality_certainty", "quality_over_club", "matches_lately", "years_since_played"),
    "players with minutes in one year and again in the next",
    # Every rating climbs in the first years of the records, which says nothing of later ones.
    years=3,
)
