import asyncio
import os
import re
import shlex
from pathlib import Path

from typer.testing import CliRunner

from remit.cli.app import build
from remit.web.settings import WebSettings
from tests.support.web import Web, serving

WEB, API = ((Path(__file__).parents[2] / "docs" / name).read_text() for name in ("web.md", "api.md"))


def example(page, language):
    return re.search(f"```{language}\n(.*?)```", page, re.S)[1]


async def test_the_examples_work_and_the_tables_match_the_product(shop):
    shop.change("remit.yaml", "roles:\n  finance: [ana, ben, cy]\n  support: [sam, sue]\n", example(WEB, "yaml"))
    ana, listed = (
        CliRunner().invoke(build(), ["-C", str(shop.root), *shlex.split(line)[1:]], catch_exceptions=False).stdout
        for line in example(WEB, "sh").splitlines()
    )
    await shop.open()
    web = Web(shop)

    async with serving(shop.backend) as (url,):
        environment = {"PATH": os.environ["PATH"], "URL": url, "SAM": web.token("sam"), "ANA": ana.strip()}
        shell = await asyncio.create_subprocess_exec(
            "sh", "-ec", example(API, "sh"), env=environment, stdout=asyncio.subprocess.PIPE
        )
        printed, _ = await shell.communicate()

    assert (shop.refunds, "phone" in listed) == ([400], True)
    assert printed.endswith(b'event: end\ndata: {"exit": "complete"}\n\n')
    served = {(method.upper(), path) for path, methods in web.app.openapi()["paths"].items() for method in methods}
    assert set(re.findall(r"^\| `(GET|POST) (\S+)`", API, re.M)) <= served
    assert [name for name in WebSettings.model_fields if f"`REMIT_{name.upper()}`" not in WEB] == []
