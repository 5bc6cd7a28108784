"""A simulated market on disk, as the importer and the command line see it."""

from collections import Counter
from datetime import date

import pytest
from click.testing import CliRunner

from touchline import events, sources
from touchline.errors import InvalidInputError
from touchline.simulator import TINY, simulate
from touchline_services.cli.simulate import simulate as command

UNTIL = date(2024, 7, 31)


@pytest.fixture(scope="module")
def market():
    return simulate(1, TINY, UNTIL)


@pytest.fixture(scope="module")
def folder(market, tmp_path_factory):
    folder = tmp_path_factory.mktemp("fictional")
    market.write(folder)
    return folder


@pytest.fixture(scope="module")
def delivery(folder):
    return sources.read(folder)


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def described(told, kind, describe):
    return Counter(describe(event) for event in told if isinstance(event, kind))


def sheet(match):
    lines = [
        (one.player_id, one.club_id, one.minutes, one.goals, one.assists) for one in match.lines
    ]
    score = match.home_club_id, match.home_goals, match.away_club_id, match.away_goals
    return match.date, match.competition_id, score, frozenset(lines)


def price(move):
    return (
        move.player_id,
        move.date,
        move.to_club_id,
        (move.kind == "permanent" and move.fee_eur) or 0,
    )


@pytest.mark.parametrize(
    ("kind", "describe"),
    [
        (
            events.Player,
            lambda one: (one.id, one.name, one.born, one.role, one.foot, one.height_cm),
        ),
        (events.Competition, lambda one: (one.id, one.kind, one.country, one.confederation)),
        (events.MarketValue, lambda one: (one.player_id, one.date, one.value_eur)),
        (events.Match, sheet),
        (events.Transfer, price),
    ],
)
def test_the_importer_reads_back_what_the_events_tell(market, delivery, kind, describe):
    assert described(delivery.events, kind, describe) == described(market.events(), kind, describe)


def test_the_importer_knows_that_it_is_fictional(delivery):
    assert delivery.fictional


def test_the_snapshot_holds_the_latest_contract_of_each_player_who_has_a_club(market, delivery):
    ends, clubs = {}, {}
    for event in market.events():
        if isinstance(event, events.Contract):
            ends[event.player_id] = event.until
        elif isinstance(event, events.Transfer):
            clubs[event.player_id] = event.to_club_id
    assert described(delivery.events, events.Contract, lambda one: (one.player_id, one.until)) == {
        (player, ends[player]): 1 for player, club in clubs.items() if club.startswith("sim-")
    }


def test_the_command_replaces_an_earlier_simulation_with_the_seeds_own_bytes(folder, tmp_path):
    simulate(2, TINY, UNTIL).write(tmp_path / "new")
    result = CliRunner().invoke(
        command, [str(tmp_path / "new"), "--size", "tiny", "--seed", "1", "--until", "2024-07-31"]
    )
    assert result.exit_code == 0
    assert "fictional" in result.output
    assert contents(tmp_path / "new") == contents(folder)


def test_a_folder_that_may_hold_real_data_is_left_alone(market, tmp_path):
    (tmp_path / "players.csv.gz").write_bytes(b"real")
    with pytest.raises(InvalidInputError, match="real data"):
        market.write(tmp_path)
    assert contents(tmp_path) == {"players.csv.gz": b"real"}


def test_a_folder_that_cannot_be_made_is_named(market, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(InvalidInputError, match=r"cannot write to .*file/below"):
        market.write(tmp_path / "file" / "below")
