"""No request, however odd, gets a server error or an answer outside the OpenAPI document."""

import subprocess
import sys

from tests.systems import started

KNOWN = ("player_id", "club_id", "league_id")


def test_generated_requests_cause_no_server_error(tmp_path, tiny_file, as_of):
    with started(tmp_path / "home", "up", "--data", tiny_file, "--as-of", as_of) as system:
        # Known ids take the generated queries past the 404 of an unknown one.
        dearest = system.get("/v1/valuations")["items"][0]
        ids = [f'"path.{name}" = "{dearest[name]}"' for name in KNOWN]
        (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *ids]))
        done = subprocess.run(
            [
                *(sys.executable, "-m", "schemathesis.cli", "run", f"{system.url}/openapi.json"),
                f"--header=Authorization: Bearer {system.token}",
                "--checks=not_a_server_error,response_schema_conformance",
                "--exclude-path-regex=/v1/(stream|export)",
                "--phases=coverage,fuzzing",
                "--max-examples=15",
                "--seed=1",
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout[-6_000:] + done.stderr
        system.catch_up()
        assert "restarting" not in system.transcript.read_text()
