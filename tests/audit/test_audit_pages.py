"""The commands in docs/record.md and docs/reports.md."""

import re
import shlex
from datetime import UTC, datetime
from pathlib import Path

import pytest

from tests.support.audited import mark_email

DOCS = Path(__file__).parents[2] / "docs"


@pytest.mark.parametrize("page", ["record.md", "reports.md"])
def test_every_command_on_the_page_works(page, driver, remit, monkeypatch):
    mark_email(driver.shop, "to")
    run = driver.run()
    monkeypatch.chdir(driver.shop.root)
    blocks = re.findall(r"```sh\n(.*?)```", (DOCS / page).read_text(encoding="utf-8"), re.DOTALL)
    text = "".join(blocks if page == "record.md" else blocks[:1])
    lines = text.replace("--before 2026-01-01", f"--before {datetime.now(UTC).isoformat()}").splitlines()

    for line in lines:
        command, _, file = line.split("#")[0].replace("RUN", run.id).partition(">")
        result = remit(*shlex.split(command)[1:])
        assert (result.code, result.err, bool(result.out)) == (0, "", True), line
        if file:
            Path(file.strip()).write_text(result.out)
