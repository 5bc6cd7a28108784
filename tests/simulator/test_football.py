"""A simulated market obeys the laws of the game, judged from its events alone."""

from collections import Counter, defaultdict
from datetime import date, timedelta
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from touchline import events
from touchline.days import season_of
from touchline.events.football import CLUB_STATES, RETIRED, WITHOUT_CLUB
from touchline.simulator import DEMO, TINY, Size, simulate

UNTIL = date(2024, 6, 30)

sizes = st.builds(
    Size,
    leagues=st.integers(2, 4),
    clubs=st.sampled_from([4, 6, 8]),
    lower_clubs=st.integers(0, 3),
    foreign_clubs=st.integers(0, 2),
    squad=st.integers(18, 26),
    meetings=st.integers(1, 3),
    seasons=st.integers(0, 4),
    listed_seasons=st.integers(0, 2),
    sale_rate=st.floats(0, 0.4),
)
markets = st.builds(simulate, st.integers(0, 2**32), sizes | st.just(TINY), st.just(UNTIL))
any_market = settings(max_examples=12)


def by_type(market):
    told = defaultdict(list)
    for event in market.events():
        told[event.type].append(event)
    return told


@pytest.fixture(scope="module")
def demo():
    return by_type(simulate(1, DEMO, UNTIL))


def sides(matches):
    for match in matches:
        for club, goals in (
            (match.home_club_id, match.home_goals),
            (match.away_club_id, match.away_goals),
        ):
            yield goals, [line for line in match.lines if line.club_id == club]


def sales(market):
    """Each paid sale, with the player's market value and contract end on its eve."""
    values, ends = {}, {}
    for event in market.events():
        if isinstance(event, events.MarketValue):
            values[event.player_id] = event.value_eur
        elif isinstance(event, events.Contract):
            ends[event.player_id] = event.until
        elif isinstance(event, events.Transfer) and event.kind == "permanent" and event.fee_eur:
            yield event, values[event.player_id], ends[event.player_id]


@any_market
@given(markets)
def test_lines_add_up_to_the_score_and_to_eleven_players(market):
    for goals, lines in sides(by_type(market)["match"]):
        assert sum(line.goals for line in lines) == goals
        assert sum(line.assists for line in lines) <= goals
        assert sum(line.minutes for line in lines) == 11 * 90
        for line in lines:
            assert 0 < line.minutes <= 90
            assert line.goals + line.assists <= goals
            assert max(line.goals, line.expected_goals) <= line.shots


@any_market
@given(markets)
def test_a_player_plays_for_and_leaves_only_the_club_he_is_at(market):
    club = {}
    for event in market.events():
        if isinstance(event, events.Transfer):
            assert event.from_club_id == club.get(event.player_id) != RETIRED
            assert event.from_club_id != event.to_club_id
            club[event.player_id] = event.to_club_id
        elif isinstance(event, events.Match):
            assert all(club[line.player_id] == line.club_id for line in event.lines)


@any_market
@given(markets)
def test_contracts_decide_who_is_sold_and_who_walks_free(market):
    ends = {}
    for event in market.events():
        if isinstance(event, events.Contract):
            assert event.until > event.date
            ends[event.player_id] = event.until
        elif isinstance(event, events.Transfer) and event.kind != "unknown":
            assert (ends[event.player_id] < event.date) == (event.kind == "free")
        elif isinstance(event, events.Match):
            assert all(ends[line.player_id] >= event.date for line in event.lines)


@any_market
@given(markets)
def test_every_loan_ends_with_a_return_that_june(market):
    moves = by_type(market)["transfer"]
    due = [
        (move.player_id, move.to_club_id, move.from_club_id, date(season_of(move.date) + 1, 6, 30))
        for move in moves
        if move.kind == "loan"
    ]
    returns = [
        (move.player_id, move.from_club_id, move.to_club_id, move.date)
        for move in moves
        if move.kind == "loan_return"
    ]
    assert sorted(due) == sorted(returns)


@any_market
@given(markets)
def test_window_lists_repeat_the_dated_moves_of_each_leagues_clubs(market):
    told = by_type(market)
    names = {club.id: club.name for club in told["club"]} | {WITHOUT_CLUB: "Without Club"}
    leagues = {(one.club_id, one.season): one.league_id for one in told["membership"]}
    expected = Counter(
        (leagues[club, season], season, move.date.month == 1, names[club], movement, names[other],
         move.player_id, move.fee_eur, move.kind == "loan")
        for move in told["transfer"] if move.kind in ("permanent", "free", "loan")
        for season in [season_of(move.date)]
        for club, movement, other in [
            (move.to_club_id, "in", move.from_club_id), (move.from_club_id, "out", move.to_club_id)
        ]
        if (club, season) in leagues
    )  # fmt: skip
    listed = Counter(
        (deal.league_id, deal.season, deal.window == "winter", deal.club, deal.movement,
         deal.other_club, deal.player_id, deal.fee_eur, deal.loan)
        for deal in told["deal"] if deal.season >= told["membership"][0].season
    )  # fmt: skip
    assert listed == expected


def test_window_lists_go_back_further_and_stop_at_the_last_shut_window():
    told = by_type(simulate(1, TINY, date(2024, 8, 30)))
    windows = {(deal.season, deal.window) for deal in told["deal"]}
    assert windows == {(year, half) for year in range(2009, 2024) for half in ("summer", "winter")}
    assert season_of(told["match"][0].date) == 2017


def test_league_clubs_meet_home_and_away_and_never_play_twice_in_a_day(demo):
    members = defaultdict(list)
    for one in demo["membership"]:
        members[one.league_id, one.season].append(one.club_id)
    played = [
        (match.competition_id, season_of(match.date), match.home_club_id, match.away_club_id)
        for match in demo["match"]
        if match.competition_id != "sim-cup"
    ]
    assert sorted(played) == sorted(
        (*league, home, away)
        for league, clubs in members.items()
        for home in clubs
        for away in clubs
        if home != away
    )
    outings = Counter(
        (match.date, club)
        for match in demo["match"]
        for club in (match.home_club_id, match.away_club_id)
    )
    assert set(outings.values()) == {1}


def test_the_three_clubs_with_fewest_points_go_down(demo):
    points = Counter()
    for match in demo["match"]:
        if (match.competition_id, season_of(match.date)) == ("sim-l1", 2022):
            margin = match.home_goals - match.away_goals
            points[match.home_club_id] += 3 * (margin > 0) + (margin == 0)
            points[match.away_club_id] += 3 * (margin < 0) + (margin == 0)
    gone = points.keys() - {one.club_id for one in demo["membership"] if one.season == 2023}
    assert sorted(points[club] for club in gone) == sorted(points.values())[:3]


def test_the_richest_league_wins_its_cup_ties_and_outspends_the_poorest(demo):
    league = {one.club_id: one.league_id for one in demo["membership"]}
    margins, spend = Counter(), Counter()
    for match in demo["match"]:
        margins[league[match.home_club_id]] += match.home_goals - match.away_goals
        margins[league[match.away_club_id]] -= match.home_goals - match.away_goals
    for deal in demo["deal"]:
        spend[deal.league_id] += (deal.fee_eur or 0) * (deal.movement == "in")
    assert margins["sim-l1"] > 0 > margins["sim-l5"]
    assert spend["sim-l1"] > 3 * spend["sim-l5"]


def test_scores_look_like_footballs(demo):
    home, away = np.mean([(match.home_goals, match.away_goals) for match in demo["match"]], axis=0)
    lines = [line for match in demo["match"] for line in match.lines]
    assert 2.4 < home + away < 3
    assert home > 1.1 * away
    assert sum(line.expected_goals for line in lines) == pytest.approx(
        sum(line.goals for line in lines), rel=0.03
    )


def test_fees_follow_market_values_and_are_lower_when_a_contract_is_ending():
    fee, value, days_left = np.array([
        (move.fee_eur, value, (until - move.date).days)
        for move, value, until in sales(simulate(1, DEMO, UNTIL))
    ]).T  # fmt: skip
    premium = np.log(fee / value)
    assert 0.85 < np.corrcoef(np.log(fee), np.log(value))[0, 1] < 0.98
    assert premium[days_left < 366].mean() < premium[days_left > 730].mean() - 0.25


def test_values_come_twice_a_year_and_rise_for_the_young_and_fall_for_the_old(demo):
    born = {player.id: player.born for player in demo["player"]}
    changes, last = defaultdict(list), {}
    for value in demo["market_value"]:
        if before := last.get(value.player_id):
            assert 150 < (value.date - before.date).days < 215
            age = value.date.year - born[value.player_id].year
            changes[age].append(np.log(value.value_eur / before.value_eur))
        last[value.player_id] = value
    assert np.mean(changes[20]) > 0.05
    assert np.mean(changes[32]) < -0.05


def test_deals_fill_every_day_of_a_window_and_rush_at_its_deadline(demo):
    deals = Counter(move.date for move in demo["transfer"] if move.kind in ("permanent", "loan"))
    windows = [
        list(days) for _, days in groupby(sorted(deals), lambda day: day.year + day.month // 7 / 2)
    ]
    assert len(windows) == 2 * (DEMO.seasons + 1)
    for days in windows:
        opens, length = days[0], 62 if days[0].month == 7 else 31
        assert opens.day == 1
        assert days == [opens + timedelta(day) for day in range(length)]
        assert deals[days[-1]] > 3 * np.median([deals[day] for day in days])


def test_the_market_has_every_sort_of_move(demo):
    in_league = {(one.club_id, one.season) for one in demo["membership"]}

    def end(club, day):
        if club is None or club in CLUB_STATES:
            return club
        return "league" if (club, season_of(day)) in in_league else "outside"

    sorts = {
        (move.kind, end(move.from_club_id, move.date), end(move.to_club_id, move.date),
         move.fee_eur and "paid")
        for move in demo["transfer"]
    }  # fmt: skip
    assert sorts >= {
        ("permanent", "league", "league", "paid"),
        ("permanent", "league", "league", None),
        ("permanent", "outside", "league", "paid"),
        ("permanent", "league", "outside", "paid"),
        ("loan", "league", "league", "paid"),
        ("loan", "league", "outside", 0),
        ("free", "league", "league", 0),
        ("free", "league", WITHOUT_CLUB, 0),
        ("free", WITHOUT_CLUB, "league", 0),
        ("unknown", None, "league", None),
        ("unknown", "league", RETIRED, None),
        ("unknown", WITHOUT_CLUB, RETIRED, None),
    }
