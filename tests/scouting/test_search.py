from math import nan

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from touchline.scouting.search import NameIndex

FICTIONAL_SQUAD = {
    "star": ("Eirik Haaland", 150e6),
    "retired": ("Roar Haland", nan),
    "captain": ("Morten Ødegaard", 90e6),
    "forward": ("Jonas Odgaard", 5e6),
    "defender": ("Wim van Dijk", 30e6),
    "winger": ("Valter Júnior", 80e6),
    "keeper": ("Şükrü Çağlayan", 1e6),
    "runner": ("Noé N'Golé", 9e6),
    "rich namesake": ("Luis Pardo", 20e6),
    "poor namesake": ("Luis Pardo", 1e5),
}


def search(text, most=10):
    index = NameIndex({one: name for one, (name, _) in FICTIONAL_SQUAD.items()})
    return index.search(text, most, lambda ids: np.array([FICTIONAL_SQUAD[one][1] for one in ids]))


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("odegaard", "captain"),
        ("OEDEGAARD", "captain"),
        ("odgaard", "forward"),
        ("haland", "star"),
        ("haaland eirik", "star"),
        ("e haal", "star"),
        ("roar haland", "retired"),
        ("vandijk", "defender"),
        ("valter jr.", "winger"),
        ("sukru caglayan", "keeper"),
        ("ngole", "runner"),
        ("pardo", "rich namesake"),
        (" poor namesake ", "poor namesake"),
    ],
)
def test_the_player_meant_comes_first(typed, meant):
    assert search(typed)[0].id == meant


def test_an_inactive_exact_match_is_still_listed_as_exact():
    assert [(hit.id, hit.exact) for hit in search("haland")] == [("star", False), ("retired", True)]


@pytest.mark.parametrize("typed", ["", "  ", "?!", "zzzz", "eirik pardo"])
def test_nobody_matches(typed):
    assert search(typed) == []


@given(st.text(max_size=40), st.integers(1, 3))
def test_any_text_finds_each_player_at_most_once(text, most):
    ids = [hit.id for hit in search(text, most)]
    assert len(ids) == len(set(ids)) <= most


@pytest.fixture(scope="module")
def namesakes(system):
    today = {"id": "se-1", "date": "2024-07-31", "player_id": "se-1"}
    system.send(
        {"type": "club", "id": "se-club", "name": "Quillby Town"},
        {"type": "player", "id": "se-1", "name": "Ove Qvaarland", "born": "2000-07-21"},
        {"type": "player", "id": "se-2", "name": "Ove Qvaarland", "born": "2003-01-02"},
        {"type": "player", "id": "se-3", "name": "Roar Qvarland", "born": "1970-01-02"},
        {"type": "market_value", **today, "value_eur": 9e7},
        {"type": "transfer", **today, "to_club_id": "se-club"},
    )


def test_namesakes_show_club_and_birth_date(system, namesakes):
    found = system.get("/v1/players", q="ove qvaarland")["items"]
    assert [(one["club"], one["born"]) for one in found] == [
        ("Quillby Town", "2000-07-21"),
        (None, "2003-01-02"),
    ]


@pytest.mark.parametrize("typed", ["ove qvaarland", "qvarland"])
def test_the_command_line_asks_rather_than_guesses(system, namesakes, typed):
    done = system.run("watch", "add", "Never made", typed, check=False)
    assert done.returncode == 1
    assert "Which player" in done.stderr
    assert "Ove Qvaarland 2000-07-21 Quillby Town (id se-1)" in done.stderr
