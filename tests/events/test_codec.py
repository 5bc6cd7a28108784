import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from touchline.errors import InvalidInputError
from touchline.events import TYPES, Retraction, decode, encode, parse, records, restore
from touchline.events.codec import RECORD_BYTES

VALUE = {"type": "market_value", "id": "v1", "date": "2024-07-30", "player_id": "7", "value_eur": 9}
LINE = {"player_id": "7", "club_id": "1", "minutes": 90}
MATCH = {
    "type": "match", "id": "m1", "date": "2024-07-20", "competition_id": "GB1",
    "home_club_id": "1", "away_club_id": "2", "home_goals": 2, "away_goals": 1, "lines": [LINE],
}  # fmt: skip
MOVE = {"type": "transfer", "id": "t1", "date": "2024-07-15", "player_id": "7"}

json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=12),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=5,
)


def decoded(document):
    return decode(json.dumps(document).encode())


def test_an_integer_id_means_its_digits():
    numbered = MATCH | {"home_club_id": 1, "lines": [LINE | {"player_id": 7, "club_id": 1}]}
    assert decoded([numbered, VALUE | {"player_id": 7}]) == decoded([MATCH, VALUE])


def test_a_retraction_needs_no_other_field():
    events, _ = decoded({"type": "transfer", "id": "t1", "revision": 1, "retracted": True})
    assert events == [Retraction(type="transfer", id="t1", revision=1, retracted=True)]


def test_an_undisclosed_fee_is_not_zero():
    assert parse(MOVE | {"fee_eur": None}).fee_eur is None
    assert parse(MOVE | {"fee_eur": 0}).fee_eur == 0


@pytest.mark.parametrize(
    ("event", "cause"),
    [
        (VALUE | {"value_eur": -1}, "value_eur"),
        (VALUE | {"value_eur": 10**12}, "value_eur"),
        (VALUE | {"value_eur": True}, "value_eur"),
        (VALUE | {"date": "2024-02-30"}, "date"),
        (VALUE | {"date": "0001-01-01"}, "must lie between"),
        (VALUE | {"valu_eur": 3}, "unknown field `valu_eur`"),
        (VALUE | {"type": "rumour"}, "`type` must be one of"),
        (VALUE | {"id": ""}, "id"),
        (VALUE | {"revision": -1}, "revision"),
        (VALUE | {"retracted": "yes"}, "true or false"),
        (MOVE | {"kind": "free", "fee_eur": 5}, "cannot have a fee"),
        (MATCH | {"away_club_id": "1"}, "cannot play itself"),
        (MATCH | {"lines": [LINE, LINE]}, "two lines"),
        (MATCH | {"lines": [LINE | {"club_id": "3"}]}, "not in this match"),
        (MATCH | {"lines": [LINE | {"minutes": 900}]}, "lines[0].minutes"),
        ({"type": "player", "id": "7", "name": "A", "height_cm": 17}, "height_cm"),
        ([VALUE], "must be a JSON object"),
    ],
)
def test_a_bad_event_is_named_with_its_cause_and_spares_its_neighbours(event, cause):
    events, (problem,) = decoded([MOVE, event, MATCH])
    assert events == [parse(MOVE), parse(MATCH)]
    assert problem.index == 1
    assert cause in problem.reason


@pytest.mark.parametrize(
    ("payload", "cause"),
    [(b"", "not valid JSON"), (b"\xff{", "not valid JSON"), (b"[" * 100_000, "nested too deeply")],
)
def test_what_is_not_json_is_one_problem(payload, cause):
    events, (problem,) = decode(payload)
    assert not events
    assert cause in problem.reason


@settings(max_examples=500)
@given(st.sampled_from([VALUE, MATCH, MOVE]), st.data())
def test_any_field_with_any_value_gives_a_storable_event_or_a_problem(event, data):
    fields = [*TYPES[event["type"]].__struct_fields__, "type", "retracted"]
    events, problems = decoded(event | {data.draw(st.sampled_from(fields)): data.draw(json_values)})
    assert len(events) + len(problems) == 1
    assert [restore(encode(one)) for one in events] == events
    assert all(encode(problem) for problem in problems)


@settings(max_examples=500)
@given(st.integers(0, 400), st.binary(max_size=4), st.integers(0, 4))
def test_damaged_bytes_give_storable_events_or_problems(place, noise, cut):
    payload = json.dumps([VALUE, MATCH]).encode()
    events, problems = decode(payload[:place] + noise + payload[place + cut :])
    assert events or problems
    assert [restore(encode(one)) for one in events] == events


@given(json_values)
def test_parsing_raises_only_our_own_error(fields):
    with suppress(InvalidInputError):
        assert parse(fields).type in TYPES


def test_records_hold_every_event_in_order_and_fit_kafka(tiny_events):
    packed = list(records(tiny_events))
    assert [event for record in packed for event in decode(record)[0]] == tiny_events
    assert len(packed) > 1
    assert max(map(len, packed)) < 1.1 * RECORD_BYTES
