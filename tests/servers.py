"""Real Redis and real Kafka for tests: containers where Docker answers, else local programs."""

from contextlib import closing, contextmanager
from functools import cache

import docker
from tenacity import retry, stop_after_delay, wait_fixed

from touchline.log.kafka import KafkaLog
from touchline.settings import Settings
from touchline.store import Store
from touchline_services.local.servers import private_kafka, private_redis
from touchline_services.local.supervisor import Supervisor

persistently = retry(stop=stop_after_delay(90), wait=wait_fixed(0.1), reraise=True)


@cache
def docker_answers():
    try:
        return docker.from_env(timeout=3).ping()
    except docker.errors.DockerException:
        return False


@contextmanager
def local(folder, server):
    with closing(Supervisor(folder, print)) as supervisor:
        supervisor.start("server", server.command)
        supervisor.await_port(server.port)
        yield server.address


@contextmanager
def redis_url(folder):
    if docker_answers():
        from testcontainers.redis import RedisContainer

        with RedisContainer("redis:8.2") as box:
            yield f"redis://{box.get_container_host_ip()}:{box.get_exposed_port(6379)}/0"
    else:
        with local(folder, private_redis(folder, print)) as url:
            persistently(Store(Settings(redis=url)).client.ping)()
            yield url


@contextmanager
def kafka_address(folder):
    if docker_answers():
        from testcontainers.kafka import KafkaContainer

        with KafkaContainer().with_kraft() as box:
            yield box.get_bootstrap_server()
    else:
        with local(folder, private_kafka(folder, print)) as address:
            persistently(KafkaLog)(Settings(kafka=address)).close()
            yield address
