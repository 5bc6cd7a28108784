"""A private Redis and a private Kafka, each on loopback."""

import base64
import socket
import subprocess
import uuid
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from pathlib import Path

from touchline.errors import UnavailableError
from touchline_services.local import programs
from touchline_services.local.home import secret, write_private
from touchline_services.local.programs import Say

LOOPBACK = "127.0.0.1"


@dataclass(frozen=True)
class Server:
    command: list[str]
    port: int
    address: str
    """As the ``redis`` or ``kafka`` setting takes it."""


def free_ports(*preferred: int) -> list[int]:
    """For each preferred port, that one if it is free and otherwise any. 0 prefers none."""
    with ExitStack() as held:
        ports = []
        for port in preferred:
            try:
                listener = socket.create_server((LOOPBACK, port))
            except OSError:
                listener = socket.create_server((LOOPBACK, 0))
            ports.append(held.enter_context(listener).getsockname()[1])
        return ports


def _steady_ports(folder: Path, count: int) -> list[int]:
    """The ports of the last start where possible, as users' producers are pointed at them."""
    last = [0] * count
    with suppress(FileNotFoundError):
        last = [int(port) for port in (folder / "ports").read_text().split()]
    ports = free_ports(*last)
    write_private(folder / "ports", " ".join(map(str, ports)))
    return ports


def private_redis(folder: Path, say: Say) -> Server:
    """Its snapshots only spare the next start a rebuild, so failing to save one stops nothing."""
    (port,), password = _steady_ports(folder, 1), secret(folder / "password")
    lines = [f"bind {LOOPBACK}", f"port {port}", f"requirepass {password}", "save 300 1"]
    lines += ["stop-writes-on-bgsave-error no", "rdbcompression no", "shutdown-on-sigterm force"]
    write_private(folder / "redis.conf", "\n".join(lines) + "\n")
    command = [str(programs.redis_server(say)), str(folder / "redis.conf"), "--dir", str(folder)]
    return Server(command, port, f"redis://:{password}@{LOOPBACK}:{port}/0")


def private_kafka(folder: Path, say: Say, extra: Mapping[str, str] | None = None) -> Server:
    """One KRaft node. ``extra`` overrides its properties; its clients' listener is ``CLIENTS``."""
    port, controller = _steady_ports(folder, 2)
    properties = {
        "process.roles": "broker,controller",
        "node.id": "1",
        "controller.quorum.voters": f"1@{LOOPBACK}:{controller}",
        "listeners": f"CLIENTS://{LOOPBACK}:{port},CONTROLLER://{LOOPBACK}:{controller}",
        "listener.security.protocol.map": "CLIENTS:PLAINTEXT,CONTROLLER:PLAINTEXT",
        "inter.broker.listener.name": "CLIENTS",
        "controller.listener.names": "CONTROLLER",
        "log.dirs": str(folder / "data").encode("unicode_escape").decode().replace("\\x", "\\u00"),
        "auto.create.topics.enable": "false",
        "offsets.topic.replication.factor": "1",
        "offsets.topic.num.partitions": "1",
        "transaction.state.log.replication.factor": "1",
        "transaction.state.log.min.isr": "1",
        "transaction.state.log.num.partitions": "1",
        "group.initial.rebalance.delay.ms": "0",
        # After a crash, the node waits this long for its own old registration to lapse.
        "broker.session.timeout.ms": "4000",
        "broker.heartbeat.interval.ms": "500",
        "log.cleaner.dedupe.buffer.size": str(2**24),
        **(extra or {}),
    }
    file = folder / "server.properties"
    write_private(file, "".join(f"{name}={value}\n" for name, value in properties.items()))
    java = [str(programs.java(say)), "-Xmx512m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1"]
    java += ["-Dorg.slf4j.simpleLogger.defaultLogLevel=warn", "-Djava.net.preferIPv4Stack=true"]
    java += ["-cp", f"{programs.kafka_jars(say)}/*"]
    if not (folder / "data" / "meta.properties").exists():
        _format(java, file)
    return Server([*java, "kafka.Kafka", str(file)], port, f"{LOOPBACK}:{port}")


def _format(java: list[str], properties: Path) -> None:
    cluster = base64.urlsafe_b64encode(uuid.uuid4().bytes).decode().rstrip("=")
    tool = ["kafka.tools.StorageTool", "format", f"--cluster-id={cluster}", "-c", str(properties)]
    done = subprocess.run(java + tool, capture_output=True, text=True)
    if done.returncode:
        raise UnavailableError(f"Kafka could not format its storage:\n{done.stdout}{done.stderr}")
