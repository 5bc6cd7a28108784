"""Playing time and output, from match lines or season totals, and never both for one match.

The year of form ends today where his matches come with lines. Elsewhere it ends with his latest
season totals. With neither, form is unknown: a league that is not covered is not a year on the
bench.
"""

from typing import Any

import numpy as np

from touchline.context.timeline import blank
from touchline.days import NO_DAY
from touchline.features.table import Columns, Moment
from touchline.kernels import Floats, Integers, kernel
from touchline.ledger import facts
from touchline.ledger.facts import NO_KEY

TOPICS = {
    "minutes_last_year": "Playing time",
    "minutes_year_before": "Playing time",
    "minutes_per_game": "Playing time",
    "recent_minutes": "Playing time",
    "form_age": "Playing time",
    "goals_last_year": "Goals and assists",
    "assists_last_year": "Goals and assists",
    "output_per_90": "Goals and assists",
    "recent_output": "Goals and assists",
}

_YEAR, _RECENT_DAYS = 365, 90
_OLDEST_TOTALS_DAYS = 730
_LINED = 0.5
"""A club is covered when more than this share of its league matches have lines."""
_PRIOR_MINUTES = 450
"""Five blank matches, so that one goal in a cameo is not a great scoring rate."""

_LATEST = np.dtype([("line_club", "i8"), ("line_on", "i4"), ("totals_on", "i4"), ("end", "i8")])
_TALLY = np.dtype([("games", "f8"), ("minutes", "f8"), ("goals", "f8"), ("assists", "f8")])


def columns(moment: Moment) -> Columns:
    career, days = moment.careers.facts, moment.days
    firsts = moment.careers.starts[moment.who]
    latest = blank(len(days), _LATEST)
    _find_latest(career, firsts, moment.careers.starts[moment.who + 1], days, latest)
    covered = _covered(moment, latest)
    has_totals = days - latest["totals_on"] <= _OLDEST_TOTALS_DAYS
    year_ends = np.where(covered | ~has_totals, days, latest["totals_on"])
    year, before, recent = tallies = np.zeros((3, len(days)), _TALLY)
    _tally(career, firsts, latest["end"].copy(), days, year_ends, tallies)

    def known(figure: Floats) -> Floats:
        return np.where(covered | has_totals, figure, np.nan)

    def lately(figure: Floats) -> Floats:
        return np.where(covered | (recent["games"] > 0), figure, np.nan)

    output = year["goals"] + year["assists"]
    return {
        "minutes_last_year": known(year["minutes"]),
        "minutes_year_before": known(np.where(before["minutes"], before["minutes"], np.nan)),
        "minutes_per_game": known(year["minutes"] / np.where(year["games"], year["games"], np.nan)),
        "recent_minutes": lately(recent["minutes"]),
        "form_age": known(moment.years_since(year_ends)),
        "goals_last_year": known(year["goals"]),
        "assists_last_year": known(year["assists"]),
        "output_per_90": known(90 * output / (year["minutes"] + _PRIOR_MINUTES)),
        "recent_output": lately(recent["goals"] + recent["assists"]),
    }


def _covered(moment: Moment, latest: facts.Rows) -> Any:
    """Whether his lines are a full record: he has played in a covered league within the year.

    A player who has been at a covered club all year without a line has truly not played.
    """
    days = moment.days
    last_club = moment.context.ratings.at(latest["line_club"], days)
    played = (days - latest["line_on"] < _YEAR) & (last_club["lined"] > _LINED)
    watched = (moment.rating["lined"] > _LINED) & (moment.place["league"] != NO_KEY)
    return played | (watched & (days - moment.situation["moved_on"] >= _YEAR))


@kernel
def _find_latest(career: Any, firsts: Integers, ends: Integers, days: Integers, rows: Any) -> None:
    for row in range(len(days)):
        latest, end = rows[row], ends[row]
        while end > firsts[row] and career[end - 1].day > days[row]:
            end -= 1
        latest.end = end
        for place in range(end - 1, firsts[row] - 1, -1):
            fact = career[place]
            if days[row] - fact.day > _OLDEST_TOTALS_DAYS:
                break
            if fact.kind == facts.LINE and latest.line_on == NO_DAY:
                latest.line_club, latest.line_on = fact.club, fact.day
            elif fact.kind == facts.SEASON and latest.totals_on == NO_DAY:
                latest.totals_on = fact.day


@kernel
def _tally(
    career: Any, firsts: Integers, ends: Integers, days: Integers, year_ends: Integers, tallies: Any
) -> None:
    """Walk back through each career, skipping the lines that totals have already counted."""
    for row in range(len(days)):
        counted_from = days[row] + 1
        for place in range(ends[row] - 1, firsts[row] - 1, -1):
            fact = career[place]
            age = year_ends[row] - fact.day
            if age >= 2 * _YEAR:
                break
            if fact.kind == facts.SEASON:
                counted_from = min(counted_from, fact.until)
                span = fact.day - fact.until + 1
                for years in range(2):
                    last = year_ends[row] - years * _YEAR
                    overlap = min(fact.day, last) - max(fact.until - 1, last - _YEAR)
                    # A leap day does not make a season spill over.
                    if overlap > 1 or overlap == span:
                        share = 1.0 if overlap >= span - 1 else overlap / span
                        _add(tallies[years, row], fact, fact.games, share)
            elif fact.kind == facts.LINE:
                if days[row] - fact.day < _RECENT_DAYS:
                    _add(tallies[2, row], fact, np.uint8(1), 1.0)
                if age >= 0 and fact.day < counted_from and not _closes(career, place, firsts[row]):
                    _add(tallies[age // _YEAR, row], fact, np.uint8(1), 1.0)


@kernel
def _closes(career: Any, line: int, first: int) -> bool:
    """Whether totals end on this line's day. They sort before it, so the walk meets them later."""
    for place in range(line - 1, first - 1, -1):
        if career[place].day != career[line].day:
            break
        if career[place].kind == facts.SEASON:
            return True
    return False


@kernel
def _add(tally: Any, fact: Any, games: np.uint8, share: float) -> None:
    tally.games += share * games
    tally.minutes += share * fact.minutes
    tally.goals += share * fact.goals
    tally.assists += share * fact.assists
