"""A system on a broker that demands SASL over TLS, and a Redis that demands TLS and a password."""

from contextlib import ExitStack

import pytest
import trustme
from cryptography.hazmat.primitives.serialization import (
    Encoding,
    NoEncryption,
    PrivateFormat,
    load_pem_private_key,
)

from tests import servers
from tests.systems import started
from touchline.errors import UnavailableError
from touchline.log import open_log
from touchline.settings import Settings
from touchline_services.local import programs
from touchline_services.local.servers import Server, free_ports, private_kafka

LOGIN = "org.apache.kafka.common.security.plain.PlainLoginModule"


@pytest.fixture(scope="module")
def secured(tmp_path_factory):
    """The settings that reach both."""
    folder, authority = tmp_path_factory.mktemp("secured"), trustme.CA()
    ca, pem, (port,) = folder / "ca.pem", folder / "server.pem", free_ports(0)
    authority.cert_pem.write_to_path(ca)
    issued = authority.issue_cert("127.0.0.1")
    key = load_pem_private_key(issued.private_key_pem.bytes(), None)
    for_java = key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
    pem.write_bytes(for_java + issued.cert_chain_pems[0].bytes())
    broker = private_kafka(
        folder / "kafka",
        print,
        {
            "listener.security.protocol.map": "CLIENTS:SASL_SSL,CONTROLLER:PLAINTEXT",
            "sasl.enabled.mechanisms": "PLAIN",
            "sasl.mechanism.inter.broker.protocol": "PLAIN",
            "listener.name.clients.plain.sasl.jaas.config": (
                f'{LOGIN} required username="club" password="secret" user_club="secret";'
            ),
            **{f"ssl.{store}store.type": "PEM" for store in ("key", "trust")},
            "ssl.keystore.location": pem,
            "ssl.truststore.location": ca,
        },
    )
    options = f"--bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no --requirepass s"
    files = ["--tls-cert-file", pem, "--tls-key-file", pem, "--dir", folder]
    redis = Server(
        [programs.redis_server(print), *options.split(), *files],
        port,
        f"rediss://:s@127.0.0.1:{port}/0?ssl_ca_certs={ca}",
    )
    with ExitStack() as running:
        yield {
            "kafka": running.enter_context(servers.local(folder / "kafka", broker)),
            "redis": running.enter_context(servers.local(folder / "redis", redis)),
            "kafka_security": "SASL_SSL",
            "kafka_username": "club",
            "kafka_password": "secret",
            "kafka_ca_file": str(ca),
        }


def test_an_event_becomes_a_valuation_over_sasl_and_tls(secured, tmp_path):
    servers.persistently(open_log)(Settings(**secured)).close()
    with started(tmp_path / "home", "up", **secured) as system:
        system.send({"type": "player", "id": "p7", "name": "Ana Ruiz"})
        assert system.get("/v1/players/p7/valuation")["name"] == "Ana Ruiz"


@pytest.mark.parametrize("mistake", [{"kafka_password": "wrong"}, {"kafka_ca_file": None}])
def test_a_wrong_password_or_an_untrusted_broker_is_an_error(secured, mistake):
    with pytest.raises(UnavailableError, match="Kafka at"):
        open_log(Settings(**secured | mistake))
