"""docker-compose.yml, as far as it can be tested without a Docker engine."""

import re
import subprocess
from contextlib import ExitStack
from pathlib import Path

import yaml

from tests.systems import TOUCHLINE, System, eventually

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
OURS = {name: service for name, service in SERVICES.items() if service["image"] == "touchline"}


def test_every_service_is_checked_and_no_port_leaves_loopback():
    assert all("healthcheck" in service for service in SERVICES.values())
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}


def test_the_image_runs_touchline_as_an_ordinary_user():
    dockerfile = (ROOT / "deploy" / "Dockerfile").read_text()
    assert re.search(r'^USER 10001$.*^ENTRYPOINT \["touchline"\]', dockerfile, re.M | re.S)


def test_its_commands_and_health_checks_make_a_working_system(
    tmp_path, kafka_address, redis_url, tiny_file, as_of
):
    # Only the addresses differ from the file's.
    here = {"kafka": kafka_address, "redis": redis_url, "namespace": "compose", "as_of": as_of}
    system = System(tmp_path / "home", **here)
    named = {name for service in OURS.values() for name in service["environment"]}
    assert named - {"TOUCHLINE_HOST", "TOUCHLINE_WEBHOOK"} <= system.environment.keys()

    def is_healthy(service):
        _, program, *arguments = service["healthcheck"]["test"]
        assert program == "touchline"
        return system.run(*arguments, check=False).returncode == 0

    assert not is_healthy(OURS["valuer"])
    with ExitStack() as running:
        for service in OURS.values():
            process = subprocess.Popen([*TOUCHLINE, *service["command"]], env=system.environment)
            running.enter_context(process)
            running.callback(process.terminate)
        for service in OURS.values():
            eventually(lambda service=service: is_healthy(service))
        system.run("send", tiny_file)
        system.catch_up()
        assert system.get("/v1/valuations")["items"][0]["fee"]["estimate_eur"] > 0
