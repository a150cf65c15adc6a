import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

FILE = Path(__file__).parents[2] / "docker-compose.yml"
SERVICES = yaml.safe_load(FILE.read_text())["services"]


def test_only_the_two_web_pages_are_published_and_on_loopback():
    ports = [port for service in SERVICES.values() for port in service.get("ports", [])]
    assert sorted(ports) == ["127.0.0.1:8233:8080", "127.0.0.1:8420:8420"]
    assert SERVICES["temporal-ui"]["environment"]["TEMPORAL_DISABLE_WRITE_ACTIONS"] == "true"


def test_images_are_pinned():
    images = [service["image"] for service in SERVICES.values() if "build" not in service]
    assert images
    assert [image for image in images if not re.search(r":\d+(\.\d+)+$", image)] == []


def test_every_server_has_a_health_check():
    unchecked = {name for name, service in SERVICES.items() if "healthcheck" not in service}
    assert unchecked == {"temporal-schema", "temporal-namespace", "worker"}


@pytest.mark.skipif(not shutil.which("docker-compose"), reason="docker-compose is not on PATH")
def test_compose_accepts_the_file_only_with_its_passwords(tmp_path):
    def config(**given):
        environment = {"PATH": os.environ["PATH"], "REMIT_PROJECT": str(tmp_path), **given}
        command = ["docker-compose", "--env-file", os.devnull, "-f", FILE, "config", "--quiet"]
        return subprocess.run(command, env=environment, capture_output=True, text=True, check=False)

    accepted = config(LEDGER_PASSWORD="one", TEMPORAL_DB_PASSWORD="two")
    assert accepted.returncode == 0, accepted.stderr
    refused = config(TEMPORAL_DB_PASSWORD="two")
    assert refused.returncode != 0
    assert "LEDGER_PASSWORD" in refused.stderr
