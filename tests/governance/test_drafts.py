"""What a spec's name starts, whatever else is run or lies about."""

import json
import shutil

import pytest

from remit import Client
from remit.errors import InvalidProject, NotFound
from remit.ledger import contracts, runs
from remit.model.moves import AdmitInput
from remit.project import Project
from remit.runtime import engine
from tests.support.governed import SPEC, cap, govern, remit

INPUTS = {"order_id": "A1", "amount": 30}


def by_name(driver, workflow_id, spec="refund"):
    """The version that a schedule, or any other start through Temporal, gets."""
    engine.admit(
        driver.deps, AdmitInput(spec=spec, workflow_id=workflow_id, arguments=(json.dumps(INPUTS).encode(),)), "first"
    )
    return driver.read(runs.by_workflow, workflow_id).version


def draft(shop, path):
    file = (shop.root / path).resolve()
    file.parent.mkdir(exist_ok=True)
    file.write_text((shop.root / SPEC).read_text().replace("up to $100.", "up to $900."))
    return file


def test_a_run_activates_nothing(shop_files, driver):
    own = by_name(driver, "before")
    for path in ("../drafts/refund.spec", "../drafts/other.spec"):
        assert driver.run(spec=draft(shop_files, path)).version != own
    assert by_name(driver, "after") == own
    assert driver.read(contracts.active_edition, "other") is None
    for name in ("other", "../drafts/other.spec"):
        with pytest.raises(NotFound):
            by_name(driver, "draft", name)


def test_a_start_by_name_runs_the_projects_file_as_it_is_now(shop_files, driver):
    first = by_name(driver, "first")
    cap(shop_files, 100, 50)
    assert first != by_name(driver, "edited") == Project.find(shop_files.root).contract("refund").version
    shutil.copy(shop_files.root / SPEC, shop_files.root / "added.spec")
    assert by_name(driver, "added", "added")


def test_a_copy_inside_the_project_leaves_what_the_name_starts(shop_files, driver):
    own = by_name(driver, "before")
    draft(shop_files, "drafts/refund.spec")
    driver.reopen()
    assert by_name(driver, "after") == own


@pytest.mark.parametrize("publishing", [False, True])
@pytest.mark.parametrize("path", ["drafts/refund.spec", "drafts/Refund.spec", "../refund.spec", "../REFUND.SPEC"])
async def test_a_draft_with_a_specs_name_is_neither_run_nor_published(shop_files, path, publishing):
    if publishing:
        govern(shop_files)
    file = draft(shop_files, path)
    async with Client(shop_files.root) as client:
        for attempt in (lambda: client.start(file, INPUTS), lambda: client.publish(file)):
            with pytest.raises(InvalidProject) as raised:
                await attempt()
            assert SPEC in raised.value.message and path.lstrip(".") in raised.value.message
        assert await client.runs() == []


@pytest.mark.parametrize("path", ["drafts/refund.spec", "drafts/Refund.spec"])
def test_check_refuses_two_specs_of_one_name(shop_files, path):
    draft(shop_files, path)
    (error,) = [found for found in Project.find(shop_files.root).check()[1] if found.severity == "error"]
    assert error.code == "ambiguous-spec"
    assert SPEC in error.message and path in error.message
    assert remit(shop_files, "check", SPEC).code != 0


def test_a_parent_does_not_run_a_child_whose_name_is_taken(shop_files):
    draft(shop_files, "drafts/refund.spec")
    text = (shop_files.root / SPEC).read_text().partition("1. Pay")[0] + "1. Run [Refund](refund.spec).\n"
    shop_files.add("drafts/above.spec", text)
    with pytest.raises(InvalidProject, match="names both"):
        Project.find(shop_files.root).family_to_run("above")


def test_a_spec_that_is_broken_or_gone_starts_nothing_by_name(shop_files, driver):
    by_name(driver, "before")
    shop_files.change(SPEC, "up to $100.", "up to $100, with approval from finanse.")
    with pytest.raises(InvalidProject):
        by_name(driver, "broken")
    (shop_files.root / SPEC).unlink()
    with pytest.raises(NotFound):
        by_name(driver, "gone")
