"""The page for maintainers names what exists, and its walk through a proposal is what happens."""

import re
import sys
from pathlib import Path

import remit
from tests.support.model_server import call

SOURCE = Path(remit.__file__).parent
PAGE = (Path(__file__).parents[2] / "docs/architecture.md").read_text()


def test_each_file_and_folder_that_it_names_exists():
    named = re.findall(r"`([\w/]+/(?:\w+\.py)?)`", PAGE)
    places = (SOURCE, SOURCE.parent, SOURCE.parent / "tests/upgrades")
    assert len(named) > 50
    assert [path for path in named if not any((place / path).exists() for place in places)] == []


def test_its_layout_has_every_package():
    packages = {f"{path.parent.relative_to(SOURCE)}/" for path in SOURCE.glob("*/__init__.py")}
    assert packages <= set(re.findall("`(.+?)`", PAGE.partition("## Layout")[2].partition("\n## ")[0]))


def test_a_proposal_passes_through_its_functions_in_order(driver, provider):
    walk = re.findall(r"^\|[^|]*\| `(\S+\.py)` \| `(\w+)` \|", PAGE, re.MULTILINE)
    provider.script(call("issue_refund", order_id="A1", amount=30))
    run_id, called = driver.advance(driver.start(executor="model:openai:stand-in"), to="consult").id, []

    def note(frame, event, _):
        if event == "call":
            called.append((frame.f_code.co_filename.removeprefix(f"{SOURCE}/"), frame.f_code.co_name))

    sys.setprofile(note)
    try:
        driver.advance(run_id, to="propose")
    finally:
        sys.setprofile(None)

    remaining = iter(called)
    assert len(walk) > 15
    assert [step for step in walk if step not in remaining] == []
