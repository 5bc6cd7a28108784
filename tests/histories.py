"""Short histories whose events collide: few ids, players, clubs and days, and several revisions."""

from datetime import date

from hypothesis import strategies as st

from touchline.events import (
    Contract,
    Line,
    MarketValue,
    Match,
    Player,
    Retraction,
    SeasonTotals,
    Transfer,
)
from touchline.events.football import RETIRED

PLAYERS, CLUBS = ["a", "b", "c"], ["x", "y", "z"]

players, clubs = st.sampled_from(PLAYERS), st.sampled_from(CLUBS)
days = st.sampled_from(
    [date(2023, 9, 1), date(2024, 3, 1), date(2024, 7, 30), date(2024, 7, 31), date(2024, 8, 1)]
)
amounts = st.sampled_from([500_000, 2_000_000, 30_000_000])
stamps = {"revision": st.integers(0, 2), "downloaded": st.sampled_from([None, date(2024, 7, 1)])}


def events_of(kind, /, **fields):
    return st.fixed_dictionaries({"id": players} | stamps | fields).map(lambda given: kind(**given))


def lines_of(club):
    line = st.builds(
        lambda player, minutes, goals: Line(
            player_id=player, club_id=club, minutes=minutes, goals=goals
        ),
        players,
        st.sampled_from([20, 90]),
        st.integers(0, 1),
    )
    return st.lists(line, max_size=3, unique_by=lambda one: one.player_id)


histories = st.lists(
    events_of(Player, name=st.sampled_from(["Ana", "Bo"]), born=st.just(date(2001, 1, 1)))
    | events_of(MarketValue, date=days, player_id=players, value_eur=amounts)
    | events_of(Contract, date=days, player_id=players, until=st.just(date(2027, 6, 30)))
    | events_of(
        Transfer,
        date=days,
        player_id=players,
        from_club_id=clubs,
        to_club_id=clubs | st.just(RETIRED),
        fee_eur=st.none() | amounts,
        kind=st.sampled_from(["permanent", "loan", "unknown"]),
    )
    | events_of(
        SeasonTotals,
        player_id=players,
        start_date=st.just(date(2023, 8, 1)),
        end_date=days,
        minutes=st.sampled_from([300, 2_000]),
    )
    | events_of(
        Match,
        date=days,
        competition_id=st.just("league"),
        home_club_id=st.just("x"),
        away_club_id=st.sampled_from(["y", "z"]),
        home_goals=st.integers(1, 3),
        away_goals=st.just(0),
        lines=lines_of("x"),
    )
    | events_of(
        Retraction,
        type=st.sampled_from(["player", "market_value", "transfer", "match"]),
        retracted=st.just(True),
    ),
    min_size=8,
    max_size=30,
)


@st.composite
def deliveries(draw, history):
    """The history shuffled, partly repeated, and cut into batches."""
    events = draw(st.permutations(history + draw(st.lists(st.sampled_from(history), max_size=8))))
    cuts = sorted(draw(st.sets(st.integers(1, len(events) - 1), min_size=2, max_size=8)))
    return [events[start:end] for start, end in zip([0, *cuts], [*cuts, None], strict=True)]
