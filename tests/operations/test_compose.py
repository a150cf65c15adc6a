"""The deployment's files, as far as they can be checked with no Docker engine."""

import json
import os
import re
import shutil
import subprocess
from pathlib import Path

import yaml

from remit.model.moves import SEARCH_ATTRIBUTES
from remit.web.settings import WebSettings
from remit.worker.running import GRACE

ROOT = Path(__file__).parents[2]
SERVICES = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
DOCKERFILE = (ROOT / "Dockerfile").read_text()
PASSWORDS = ("POSTGRES_PASSWORD", "REMIT_DB_PASSWORD", "TEMPORAL_DB_PASSWORD")


def test_only_the_two_web_pages_are_published_and_on_loopback():
    assert {name: service["ports"] for name, service in SERVICES.items() if "ports" in service} == {
        "temporal-ui": ["127.0.0.1:8233:8080"],
        "web": ["127.0.0.1:8420:8420"],
    }
    assert SERVICES["temporal-ui"]["environment"]["TEMPORAL_DISABLE_WRITE_ACTIONS"] == "true"


def test_every_image_is_pinned_and_remits_does_not_run_as_root():
    images = [each["image"] for each in SERVICES.values() if "image" in each] + re.findall(r"FROM (\S+)", DOCKERFILE)
    assert len(images) == 7
    assert [image for image in images if not re.search(r":\d+\.\d+", image)] == []
    assert re.findall(r"^USER (.*)", DOCKERFILE, re.MULTILINE) == ["10001"]


def test_every_service_is_checked_for_health_or_awaited_to_its_end():
    awaited = {
        (name, need["condition"]) for each in SERVICES.values() for name, need in each.get("depends_on", {}).items()
    }
    unchecked = {name for name, service in SERVICES.items() if "healthcheck" not in service}
    assert unchecked == {name for name, condition in awaited if condition == "service_completed_successfully"}
    assert unchecked == {"temporal-schema", "temporal-namespace"}


def test_every_password_must_come_from_the_environment():
    values = [
        value
        for service in SERVICES.values()
        for name, value in service["environment"].items()
        if re.search("PASSWORD|PWD", name)
    ]
    assert {re.fullmatch(r"\$\{(\w+):\?.*\}", value)[1] for value in values} == set(PASSWORDS)


def test_workers_and_web_share_a_key_that_stays_out_of_the_image():
    for service in (SERVICES["worker"], SERVICES["web"]):
        assert f"signing-key:{Path(service['environment']['REMIT_SIGNING_KEY_FILE']).parent}" in service["volumes"]
    assert {"**/.remit", "**/.env", "**/*.env"} <= set((ROOT / ".dockerignore").read_text().splitlines())


def test_the_deployment_agrees_with_the_code():
    assert int(SERVICES["worker"]["stop_grace_period"].removesuffix("m")) * 60 > GRACE.total_seconds()
    assert tuple(re.findall(r"--name (\w+)", (ROOT / "deploy/temporal-namespace.sh").read_text())) == SEARCH_ATTRIBUTES


def test_the_docs_name_every_variable():
    source = "".join(path.read_text() for path in [*ROOT.glob("remit/**/*.py"), ROOT / "docker-compose.yml"])
    used = {*re.findall(r"REMIT_[A-Z_]+", source), *(f"REMIT_{name.upper()}" for name in WebSettings.model_fields)}
    page = (ROOT / "docs/deployment.md").read_text()
    section = page.partition("## Variables")[2].partition("\n## ")[0]
    linked = "".join((ROOT / "docs" / name).read_text() for name in re.findall(r"\]\((\w+\.md)", section))
    assert [name for name in sorted(used) if name not in section + linked] == []


def test_compose_accepts_the_file_once_the_documented_passwords_are_set(tmp_path, program):
    compose = program("docker-compose")
    shutil.copy(ROOT / "docker-compose.yml", tmp_path)

    def config():
        command = [compose, "config", "--format=json"]
        environment = {name: value for name, value in os.environ.items() if name not in PASSWORDS}
        return subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)

    assert "set it in .env" in config().stderr
    recipe = re.search(r"```sh\n(.*?)\ndocker compose", (ROOT / "docs/deployment.md").read_text(), re.DOTALL)[1]
    subprocess.run(["sh", "-c", recipe], cwd=tmp_path, check=True)
    accepted = config()
    assert (accepted.returncode, accepted.stderr) == (0, "")
    assert len(json.loads(accepted.stdout)["services"]["worker"]["environment"]["PGPASSWORD"]) == 48
