"""Schemathesis against a real server: no 500, and no answer outside the OpenAPI schema."""

import subprocess
import sys
from pathlib import Path

import httpx
import pytest

from tests.api.harness import bearer
from tests.processes import served
from tripagent.desk.bodies import EXAMPLE_QUESTION

CHECKS = (
    "not_a_server_error,status_code_conformance,content_type_conformance,"
    "response_headers_conformance,response_schema_conformance"
)
KEY = "the-operators-key"


@pytest.mark.slow
def test_generated_requests_get_documented_answers(tmp_path):
    pytest.importorskip("schemathesis", reason="needs Schemathesis, of the dependency group `ci`")
    with served(tmp_path, api_key=KEY, log_level="error") as server:
        # Made-up ids would all end in 404, so most requests go to real trips.
        with httpx.Client(base_url=server.url, headers=bearer(KEY), timeout=60) as http:
            asked = [http.post("/trips", json={"question": EXAMPLE_QUESTION}) for _ in range(30)]
            trips = [
                http.get(each.headers["Location"], params={"wait": 30}).json() for each in asked
            ]
        (tmp_path / "schemathesis.toml").write_text(
            f"[dictionaries.trips]\nvalues = {[trip['id'] for trip in trips]}\n"
            '[parameters]\n"path.id" = { dictionary = "trips", probability = 0.9 }\n'
        )
        run = subprocess.run(
            [
                *(Path(sys.executable).with_name("schemathesis"), "run"),
                *(f"{server.url}/openapi.json", "--header", f"Authorization: Bearer {KEY}"),
                *("--seed", "1", "--max-examples", "60", "--checks", CHECKS),
                *("--generation-database", "none", "--request-timeout", "70"),
            ],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            timeout=900,
        )
    print(run.stdout, run.stderr)
    assert run.returncode == 0
    assert '"level": "error"' not in server.log.read_text()
