"""Events in over HTTP, and their effects out."""

import json
from itertools import dropwhile

import pytest

from touchline_services.api import limits


def value(player, euros, day="2024-07-31"):
    return {"type": "market_value", "id": f"{player}/{day}", "date": day, "player_id": player,
            "value_eur": euros}  # fmt: skip


def player(name):
    return {"type": "player", "id": name, "name": name, "born": "2002-03-14", "position": "Attack"}


def messages(response):
    """Each server-sent event as a dictionary of its fields."""
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, content = line.partition(": ")
            fields[name] = content
        else:
            yield fields
            fields = {}


def first_about(player_id, stream):
    return next(dropwhile(lambda message: player_id not in message.get("data", ""), stream))


def test_a_market_value_for_today_moves_the_fee(system):
    system.send(player("riser"), value("riser", 2_000_000, "2024-07-01"))
    before = system.get("/v1/players/riser/valuation")
    system.send(value("riser", 20_000_000))
    after = system.get("/v1/players/riser/valuation")
    assert (after["market_value_eur"], after["data_through"]) == (20_000_000, "2024-07-31")
    assert after["fee"]["estimate_eur"] > 3 * before["fee"]["estimate_eur"]
    assert after["fee"]["low_eur"] < after["fee"]["estimate_eur"] < after["fee"]["high_eur"]


def test_one_bad_event_keeps_the_whole_array_out(system):
    answer = system.post([player("innocent"), value("innocent", -5), {"type": "club", "id": "k"}])
    assert answer.status_code == 422
    named = [(error["index"], error["id"]) for error in answer.json()["errors"]]
    assert named == [(1, "innocent/2024-07-31"), (2, "k")]
    system.catch_up()
    assert system.http.get("/v1/players/innocent/valuation").status_code == 404


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        (lambda: b" " * (limits.BODY_BYTES + 1), 413, "bytes"),
        (lambda: iter([b" " * 2**20] * 17), 413, "bytes"),
        (lambda: b"[%b{}]" % (b"{}," * limits.EVENTS_PER_REQUEST), 413, "50,000 events"),
        (lambda: b'["%b"]' % (b"x" * limits.EVENT_BYTES), 413, "An event may take"),
        (lambda: b"[" * 200_000, 422, "nested too deeply"),
    ],
)
def test_a_request_past_a_limit_is_refused_with_that_limit(system, body, status, reason):
    answer = system.http.post("/v1/events", content=body(), headers=system.authorised)
    assert answer.status_code == status
    assert reason in answer.json()["detail"]


def test_the_stream_tells_of_a_valuation_and_resumes_after_a_break(system):
    with system.http.stream("GET", "/v1/stream") as response:
        system.send(player("heard"), value("heard", 3_000_000))
        heard = first_about("heard", messages(response))
    assert heard["event"] == "valuation"
    assert json.loads(heard["data"]) == system.get("/v1/players/heard/valuation")
    system.send(player("missed"))
    with system.http.stream("GET", "/v1/stream", headers={"Last-Event-ID": heard["id"]}) as again:
        assert first_about("missed", messages(again))["event"] == "valuation"


def test_a_client_that_was_away_too_long_is_told_to_refresh(system):
    with system.http.stream("GET", "/v1/stream", params={"after": "1-0"}) as response:
        assert next(one for one in messages(response) if "event" in one)["event"] == "refresh"


def test_sending_an_edit_at_the_same_revision_says_that_it_lost(system, tmp_path):
    system.send(value("edited", 9_000_000))
    (tmp_path / "edit.json").write_text(json.dumps(value("edited", 8_000_000)))
    assert "give it a higher `revision`" in system.run("send", tmp_path / "edit.json").stderr


def test_metrics_count_players_and_live_delays(system):
    def metric(name):
        lines = system.http.get("/metrics").text.splitlines()
        return next(float(line.split()[1]) for line in lines if line.startswith(f"{name} "))

    names = "touchline_players", "touchline_valuation_delay_seconds_count"
    before = [metric(name) for name in names]
    system.send(player("counted"), value("counted", 1_000_000))
    assert [metric(name) - was for name, was in zip(names, before, strict=True)] == [1, 1]
    assert metric("touchline_lag_records") == metric("touchline_data_age_days") == 0
