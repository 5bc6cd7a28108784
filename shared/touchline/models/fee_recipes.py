"""What each fee model reads, and how it is grown. All chosen on deals before July 2021."""

from dataclasses import replace

from touchline.features import career, clubs, form, player, value
from touchline.models.boosting import Recipe

LEAST_ELASTICITY = 0.4
"""The fee grows at least with this power of the market value, however high that goes."""

_WITH_VALUE = (
    "log_value", "trend_half_year", "trend_year", "trend_two_years", "rise_since_bought",
    "value_over_last_fee", "rise_since_loaned", "value_over_squad", "value_over_buyer_fees",
    "value_over_buyer_squad",
)  # fmt: skip
_AGAINST_VALUE = ("below_peak", "squad_rank")
_UNUSED = ("value_age", "last_change")

_OPEN = tuple(
    name
    for group in (player, value, career, form, clubs)
    for name in group.TOPICS
    if name not in _UNUSED
)
_BUYER = (*_OPEN, *clubs.BUYER_TOPICS)

OPEN = Recipe(
    _OPEN,
    trees=400,
    depth=5,
    rate=0.03,
    huber=0.5,
    rising=(*_WITH_VALUE, "contract_years"),
    falling=_AGAINST_VALUE,
    linear=("log_value", "age"),
)
BUYER = replace(OPEN, columns=_BUYER, linear=(*OPEN.linear, "buyer_fees"))


def _without_value(recipe: Recipe) -> Recipe:
    """For players with no fresh value. It learns from every deal, with the last year's hidden."""
    hidden = {*_WITH_VALUE, *_AGAINST_VALUE, "value_half_year_ago", "value_when_loaned"}
    return replace(
        recipe,
        columns=tuple(name for name in recipe.columns if name not in hidden),
        trees=120,
        rate=0.1,
        huber=1.0,
        rising=("contract_years", "value_year_ago"),
        linear=("value_year_ago", "price_index"),
    )


UNVALUED_OPEN, UNVALUED_BUYER = _without_value(OPEN), _without_value(BUYER)

DIFFICULTY = (
    "log_value", "has_value", "age", "position", "trend_year", "below_peak", "league_strength",
    "seller_fees", "years_since_loan", "minutes_last_year", "years_valued",
)  # fmt: skip
"""What the width of a range may depend on."""
