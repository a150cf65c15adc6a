import re
from pathlib import Path

import pytest
import typer
import yaml
from typer.testing import CliRunner

import remit
from remit.cli.app import build

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), ROOT / "specs/README.md"]


def test_remit_exports_nothing_but_what_is_promised():
    promised = yaml.safe_load((ROOT / "tests/upgrades/surface.yaml").read_text())["imports"]["remit"]
    assert sorted(remit.__all__) == sorted(promised.split())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_in_the_docs_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    links = re.findall(r"\]\((?!https?:)([^)#]+)", prose)
    assert [link for link in links if not (page.parent / link).exists()] == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_help_lists_every_command():
    listed = re.findall(r"^  ([a-z][a-z-]+)  ", CliRunner().invoke(build(), ["--help"]).output, re.MULTILINE)
    assert sorted(listed) == sorted(typer.main.get_command(build()).commands)
