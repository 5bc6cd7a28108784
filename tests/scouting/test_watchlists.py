import json
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, HTTPServer

import httpx
import psutil
import pytest

from tests.systems import TOUCHLINE, eventually, started
from touchline.events import Alert, MarketValue, Player, Transfer, WatchMark, restore
from touchline.sources.event_files import read_events
from touchline.store import Store
from touchline_services.local.servers import free_ports


class Receiver(BaseHTTPRequestHandler):
    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        status = self.server.replies.pop(0) if self.server.replies else 204
        self.server.posts.append((status, self.headers["Idempotency-Key"], body))
        self.send_response(status)
        self.send_header("Location", "/elsewhere")
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture(scope="module")
def receiver():
    with HTTPServer(("127.0.0.1", 0), Receiver) as server:
        server.posts, server.replies = [], []
        threading.Thread(target=server.serve_forever, daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture(scope="module")
def hooked(tmp_path_factory, tiny_file, as_of, receiver):
    """A system of its own, as these tests empty its Redis."""
    home, address = (
        tmp_path_factory.mktemp("hooked") / "home",
        f"http://127.0.0.1:{receiver.server_port}/secret",
    )
    with started(home, "up", "--data", tiny_file, "--as-of", as_of, webhook=address) as system:
        yield system


@contextmanager
def second_api(system):
    (port,) = free_ports(0)

    def is_ready():
        with suppress(httpx.TransportError):
            return httpx.get(f"http://127.0.0.1:{port}/readyz", trust_env=False).is_success

    command = [*TOUCHLINE, "serve", "api", "--port", str(port)]
    with subprocess.Popen(command, env=system.environment) as process:
        try:
            eventually(is_ready)
            yield
        finally:
            process.terminate()


def write(system, method, path, **body):
    return system.http.request(method, path, json=body or None, headers=system.authorised)


class Target:
    """A new player, on a list of his own."""

    def __init__(self, system, day, player_id, name="Wat Cheddar"):
        self.system, self.day, self.id, self.revision = system, day, player_id, 0
        system.send(Player(id=player_id, name=name, born=day.replace(year=2000)))
        self.is_worth(5_000_000)
        made = write(system, "POST", "/v1/watchlists", name=player_id, player_ids=[player_id])
        assert made.status_code == 201, made.text
        self.list_id = made.json()["watchlist_id"]
        self.path = f"/v1/watchlists/{self.list_id}"

    def is_worth(self, euros):
        self.revision += 1
        fields = {"id": self.id, "player_id": self.id, "revision": self.revision}
        self.system.send(MarketValue(date=self.day, value_eur=euros, **fields))

    def alerts(self):
        return self.system.get("/v1/alerts", watchlist_id=self.list_id)["items"]

    def settled(self):
        eventually(lambda: all(alert["webhook"] != "pending" for alert in self.alerts()))
        return self.alerts()[::-1]


def test_each_alert_is_posted_once_through_two_apis_a_rebuild_and_a_restart(
    hooked, receiver, as_of
):
    with second_api(hooked):
        target = Target(hooked, as_of, "once", "<!channel> & Co")
        target.is_worth(15_000_000)
        eventually(lambda: receiver.posts)  # Without anybody asking for alerts.
        hooked.send(
            Transfer(id="once", date=as_of.replace(month=9, day=1), player_id="once", kind="free")
        )
        told, contents = target.settled(), hooked.get(target.path)
        Store(hooked.settings).client.flushall()
        hooked.catch_up()
        assert (target.alerts()[::-1], hooked.get(target.path)) == (told, contents)
    api = psutil.Process(hooked.pids()["api"])
    api.kill()
    eventually(lambda: hooked.pids().get("api", api.pid) != api.pid)
    hooked.catch_up()
    target.is_worth(5_000_000)
    told = target.settled()
    assert [alert["kind"] for alert in told] == ["move", "transfer", "move"]
    assert told[2]["before_eur"] == told[0]["after_eur"]
    assert [key for _, key, _ in receiver.posts] == [alert["alert_id"] for alert in told]
    assert receiver.posts[0][2]["text"].startswith("&lt;!channel&gt; &amp; Co: fee estimate €")


@pytest.mark.parametrize(("replies", "outcome"), [([307, 204], "sent"), ([400], "failed")])
def test_a_post_is_repeated_only_if_that_may_help(hooked, receiver, as_of, replies, outcome):
    target = Target(hooked, as_of, outcome)
    receiver.replies[:] = replies
    target.is_worth(20_000_000)
    (alert,) = target.settled()
    assert alert["webhook"] == outcome
    assert [status for status, key, _ in receiver.posts if key == alert["alert_id"]] == replies
    assert "secret" not in hooked.http.get("/v1/watchlists").text


def test_a_backup_keeps_marks_and_alerts(system, as_of, tmp_path):
    target = Target(system, as_of, "wa-backup")
    system.send(Transfer(id="wa-backup", date=as_of, player_id=target.id))
    assert {alert["webhook"] for alert in target.alerts()} == {"unset"}
    exported = system.http.get("/v1/export", params={"type": ["watch_mark", "alert"]}).content
    (tmp_path / "backup.jsonl").write_bytes(exported)
    kept = [restore(line) for line in exported.splitlines()]
    assert {type(event) for event in kept} >= {WatchMark, Alert}
    assert read_events(tmp_path / "backup.jsonl").events == kept


def test_simultaneous_edits_all_count_and_a_stale_one_is_refused(system, as_of):
    target = Target(system, as_of, "wa-edits")
    others = [
        one["player_id"] for one in system.get("/v1/valuations", limit=4, min_minutes=1)["items"]
    ]
    with ThreadPoolExecutor() as pool:
        list(pool.map(lambda one: write(system, "PATCH", target.path, add=[one]), others))
    assert write(system, "PATCH", target.path, name="Stale", revision=3).status_code == 409
    saved = write(system, "PATCH", target.path, remove=[target.id], revision=4).json()
    assert (sorted(saved["player_ids"]), saved["revision"]) == (sorted(others), 5)


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"name": " "}, 422),
        ({"name": "A", "move_percent": 0}, 422),
        ({"name": "A", "webhook": "http://127.0.0.1/"}, 422),
        ({"name": "A", "player_ids": ["nobody"]}, 404),
    ],
)
def test_a_bad_list_is_refused(system, body, status):
    assert write(system, "POST", "/v1/watchlists", **body).status_code == status


def test_the_commands_keep_a_list_and_show_its_alerts(system, as_of):
    target = Target(system, as_of, "wa-cli", "Clio Wrenfield")
    assert "1 watched" in system.run("watch", "add", "Wingers", "wrenfield", "--percent", 5).stdout
    target.is_worth(25_000_000)
    assert "Clio Wrenfield: fee estimate €" in system.run("alerts", "--list", "wingers").stdout
    assert json.loads(system.run("watch", "show", "Wingers", "--json").stdout)["move_percent"] == 5
    assert "0 watched" in system.run("watch", "remove", "Wingers", "wa-cli").stdout
    system.run("watch", "delete", "Wingers")
    assert "Wingers" not in system.run("watch", "show").stdout
