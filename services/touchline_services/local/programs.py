"""Finds Redis, Java and Kafka, fetching what is missing into the user's cache folder."""

import asyncio
import re
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock
from platformdirs import user_cache_path

from touchline.errors import UnavailableError

KAFKA_VERSION = "4.1.2"
OLDEST_REDIS, OLDEST_JAVA = 7, 17

_POM = f"""<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>touchline</groupId><artifactId>broker</artifactId><version>1</version>
  <dependencies>
    <dependency>
      <groupId>org.apache.kafka</groupId><artifactId>kafka_2.13</artifactId>
      <version>{KAFKA_VERSION}</version>
    </dependency>
    <dependency>
      <groupId>org.slf4j</groupId><artifactId>slf4j-simple</artifactId><version>1.7.36</version>
    </dependency>
  </dependencies>
</project>
"""

Say = Callable[[str], None]


def redis_server(say: Say) -> Path:
    found = _on_path("redis-server", "--version", r"v=(\d+)", OLDEST_REDIS)
    return found or _from_conda_forge("redis-server", f">={OLDEST_REDIS}", "redis-server", say)


def java(say: Say) -> Path:
    found = _on_path("java", "-version", r'version "(\d+)', OLDEST_JAVA)
    return found or _from_conda_forge("openjdk", f">={OLDEST_JAVA},<22", "java", say)


def kafka_jars(say: Say) -> Path:
    """The folder of jars that make a broker, as Apache publishes them on Maven Central."""
    return _cached(f"kafka-{KAFKA_VERSION}", lambda folder: _resolve_kafka(folder, say))


def _resolve_kafka(folder: Path, say: Say) -> None:
    say(f"Fetching Apache Kafka {KAFKA_VERSION} from Maven Central")
    maven = shutil.which("mvn") or _from_conda_forge("maven", "", "mvn", say)
    goal = "org.apache.maven.plugins:maven-dependency-plugin:3.6.1:copy-dependencies"
    with tempfile.TemporaryDirectory() as project:
        Path(project, "pom.xml").write_text(_POM)
        home = f"JAVA_HOME={java(say).resolve().parents[1]}"
        command = ["env", home, str(maven), "-B", "-q", goal, f"-DoutputDirectory={folder}"]
        done = subprocess.run(command, cwd=project, capture_output=True, text=True)
    if done.returncode:
        raise UnavailableError(f"Maven could not fetch Kafka:\n{done.stdout[-2000:]}{done.stderr}")


def _on_path(name: str, flag: str, pattern: str, oldest: int) -> Path | None:
    if not (path := shutil.which(name)):
        return None
    answer = subprocess.run([path, flag], capture_output=True, text=True)
    version = re.search(pattern, answer.stdout + answer.stderr)
    return Path(path) if version and int(version[1]) >= oldest else None


def _from_conda_forge(package: str, versions: str, program: str, say: Say) -> Path:
    async def install(folder: Path) -> None:
        import rattler

        say(f"Fetching {package} from conda-forge")
        try:
            packages = await rattler.solve(
                ["conda-forge"],
                [f"{package} {versions}"],
                virtual_packages=rattler.VirtualPackage.detect(),
            )
            await rattler.install(packages, folder, show_progress=False)
        except Exception as error:  # Its errors share no base class.
            message = f"Could not fetch {package}: {error}. Put `{program}` on PATH instead."
            raise UnavailableError(message) from error

    return _cached(package, lambda folder: asyncio.run(install(folder))) / "bin" / program


def _cached(name: str, fill: Callable[[Path], None]) -> Path:
    folder = user_cache_path("touchline", ensure_exists=True) / name
    with FileLock(f"{folder}.lock"):
        if not (folder / ".complete").exists():
            shutil.rmtree(folder, ignore_errors=True)
            fill(folder)
            (folder / ".complete").touch()
    return folder
