"""What each fee model reads, and how it is grown. All chosen on deals before July 2021.

Every column that the latest market value enters is given a direction, or left out if the data would
have it lower the fee. Other things equal, a higher value therefore always means a higher fee.
"""

from dataclasses import replace

from touchline.features import career, clubs, form, player, value
from touchline.models.boosting import Recipe

_WITH_VALUE = ("log_value", "trend_half_year", "trend_year", "trend_two_years", "value_over_squad")
_AGAINST_VALUE = ("below_peak", "squad_rank")
_LEFT_OUT = (
    "rise_since_bought", "value_over_last_fee", "rise_since_loaned", "last_change", "has_value",
    "price_index",
)  # fmt: skip

_OPEN = tuple(
    name
    for group in (player, value, career, form, clubs)
    for name in group.TOPICS
    if name not in _LEFT_OUT
)

OPEN = Recipe(
    _OPEN,
    trees=480,
    depth=5,
    rate=0.032,
    huber=0.5,
    column_share=0.3,
    rising=(*_WITH_VALUE, "contract_years"),
    falling=_AGAINST_VALUE,
    network_share=0.4,
)
BUYER = replace(OPEN, columns=(*_OPEN, *clubs.BUYER_TOPICS))


def _without_value(recipe: Recipe) -> Recipe:
    """For players with no fresh value. It learns from every deal, with the last year's hidden."""
    hidden = {*_WITH_VALUE, *_AGAINST_VALUE, "value_half_year_ago", "value_when_loaned"}
    hidden |= {"last_premium", "last_fee_over_value_before", "value_age"}
    return replace(
        recipe,
        columns=(*(name for name in recipe.columns if name not in hidden), "has_value"),
        trees=100,
        rate=0.1,
        huber=1.0,
        rising=("contract_years", "value_year_ago"),
        network_share=0.0,
    )


UNVALUED_OPEN, UNVALUED_BUYER = _without_value(OPEN), _without_value(BUYER)

DIFFICULTY = (
    "log_value", "age", "position", "trend_year", "below_peak", "league_strength", "seller_fees",
    "years_since_loan", "minutes_last_year", "years_valued", "value_age",
)  # fmt: skip
"""What the width of a range may depend on."""
