"""How well a player's goals per 100 minutes are forecast before each season."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date

import numpy as np
import pandas as pd
from scipy.stats import nbinom

from touchline.backtest.report import Report, Sheet
from touchline.context import Context
from touchline.context.situation import situations
from touchline.days import date_of
from touchline.errors import NotEnoughDataError
from touchline.events.base import LATEST
from touchline.features.scoring import against_league, outings
from touchline.ledger.book import Ledger
from touchline.ledger.careers import Careers
from touchline.ledger.facts import POSITIONS, UNKNOWN
from touchline.models.goals import PER_MINUTES
from touchline.models.goals_training import (
    fit_goals,
    followed_seasons,
    in_year_after,
    season_eves,
    year_before,
)
from touchline.models.ranges import EIGHTY

_FORECASTS = {
    "goals_per_100": "Touchline",
    "goals_alone": "Without shots",
    "last_season": "Last season's rate",
}
_SCORES = {"Seasons": ",", **dict.fromkeys(_FORECASTS.values(), ".4f"), "Chance alone": ".4f"}
_SCORES |= {"Bias": "+.4f", "Ranges held": ".1%"}
_PREDICTED = ("player_id", "start_date", "goals_per_100", "minutes", "goals")


def judge(ledger: Ledger, start: date, end: date | None, progress: Callable[[str], None]) -> Report:
    careers = ledger.careers
    data_end = int(careers.facts["day"][careers.facts["minutes"] > 0].max(initial=0))
    context, shotless = Context.build(ledger, data_end + 1), without_shots(careers)
    eves = [
        eve for eve in season_eves(data_end + 1) if start <= date_of(eve + 1) <= (end or LATEST)
    ]
    progress("Forecasting each season")
    rows = _forecasts(careers, context, eves)
    if rows.empty:
        raise NotEnoughDataError(
            "no outfield player has minutes in a season that begins on a 1 August in these dates "
            "and in the season before it"
        )
    progress("Forecasting again without shots")
    rows["goals_alone"] = _forecasts(shotless, context, eves)["goals_per_100"]
    return Report(
        "Goal-scoring ability",
        [
            f"{len(rows):,} outfield player-seasons from {rows['start_date'].min()}.",
            f"The RMSE of goals per 100 minutes, weighted by minutes, is "
            f"{_rmse(rows, 'goals_per_100'):.4f}, against {_rmse(rows, 'last_season'):.4f} for "
            "last season's rate.",
        ],
        [_sheet(rows, "start_date", "Season"), _sheet(rows, "position", "Position")],
        {name: rows[name].tolist() for name in _PREDICTED},
    )


def without_shots(careers: Careers) -> Careers:
    facts = careers.facts.copy()
    played = facts["minutes"] > 0
    facts["shots"][played] = facts["expected_goals"][played] = UNKNOWN
    return replace(careers, facts=facts)


def _forecasts(careers: Careers, context: Context, eves: list[int]) -> pd.DataFrame:
    """Each player at the club he was with on the eve, against an average side of its league."""
    rows, seasons = outings(careers, context), [pd.DataFrame()]
    for eve in eves:
        who, _ = followed_seasons(rows, [eve])
        who = who[careers.profiles["position"][who] != POSITIONS.index("Goalkeeper")]
        if not len(who):
            continue
        days, model = np.full(len(who), eve), fit_goals(careers, context, eve + 1)
        ability = model.ability(rows, careers.profiles, who, days)
        setting = against_league(context, situations(careers, who, days)["club"], days)
        minutes, goals, minutes_before, goals_before = (
            in_year_after(rows, rows[tally], who, since)
            for since in (days, year_before(days))
            for tally in ("minutes", "goals")
        )
        season = {
            "player_id": [careers.player_ids[place] for place in who.tolist()],
            "start_date": date_of(eve + 1),
            "position": [
                POSITIONS[code] or "Unknown" for code in careers.profiles["position"][who]
            ],
            "goals_per_100": ability.goals_per_100 * model.effects.on_goals(setting),
            "shape": model.shape(ability),
            "last_season": PER_MINUTES * goals_before / minutes_before,
            "minutes": minutes.astype(np.int64),
            "goals": goals.astype(np.int64),
        }
        seasons.append(pd.DataFrame(season))
    return pd.concat(seasons[1:] or seasons, ignore_index=True)


def _rmse(rows: pd.DataFrame, column: str) -> float:
    errors = rows[column] - PER_MINUTES * rows["goals"] / rows["minutes"]
    return float(np.sqrt(np.average(errors**2, weights=rows["minutes"])))


def _held(rows: pd.DataFrame) -> float:
    """Goals are whole, so a count on the edge of a range is inside in proportion to its share."""
    due = rows["goals_per_100"] * rows["minutes"] / PER_MINUTES
    goals = nbinom(rows["shape"], rows["shape"] / (rows["shape"] + due))
    below, through = goals.cdf(rows["goals"] - 1), goals.cdf(rows["goals"])
    inside = np.clip(through, *EIGHTY) - np.clip(below, *EIGHTY)
    return float(np.mean(inside / np.maximum(through - below, 1e-12)))


def _scores(rows: pd.DataFrame) -> list[object]:
    exposure = rows["minutes"].sum() / PER_MINUTES
    due = (rows["goals_per_100"] * rows["minutes"]).sum() / PER_MINUTES
    return [
        len(rows),
        *(_rmse(rows, column) for column in _FORECASTS),
        float(np.sqrt(rows["goals_per_100"].sum() / exposure)),
        float((due - rows["goals"].sum()) / exposure),
        _held(rows),
    ]


def _sheet(rows: pd.DataFrame, column: str, heading: str) -> Sheet:
    return Sheet(
        f"By {heading.lower()}",
        {heading: "", **_SCORES},
        [[str(name), *_scores(some)] for name, some in [("All", rows), *rows.groupby(column)]],
        "Chance alone is the RMSE that Poisson noise would leave if every rate were right. The "
        "ranges are the 80% ranges for each season's goals, given its minutes.",
    )
