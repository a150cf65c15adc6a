"""What this release stores must bear the changes that later ones will make."""

import json
import re
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from sqlmodel import SQLModel

import remit
from remit.language.version import version_of
from remit.ledger import contracts
from remit.model.base import digest
from remit.model.contract import Contract, as_stored
from remit.model.tools import Recovery, ToolSpec
from remit.project import Project
from tests.support.audited import add_process, sql

ROOT = Path(__file__).parents[2]
USERS_TABLE = """
from sqlmodel import Field, SQLModel, create_engine

class Note(SQLModel, table=True):
    id: int = Field(primary_key=True)

SQLModel.metadata.create_all(create_engine(f"sqlite:///{Path(__file__).with_name('own.db')}"))
"""
LATER_RELEASE = """
import json, sys, pytest
from pathlib import Path
from types import SimpleNamespace
from remit.project import Project
from remit.audit import verify_ledger
from tests.support.driver import Driver

shop, run_id, examples = sys.argv[1:]
driver = Driver(SimpleNamespace(root=Path(shop), log=[]), pytest.MonkeyPatch())
driver.admit(run_id)
run = driver.decide(driver.advance(run_id), "approve")
audit = verify_ledger(driver.deps.ledger)
compiled = Project.find(examples).check()[0]
print(json.dumps({
    "added": next(iter(compiled[0].tools.values())).recovery.added_later,
    "run": run.verification,
    "findings": audit.findings + audit.earlier_rules,
    "names": {contract.name: [contract.version, contract.edition] for contract in compiled},
}))
"""


def test_after_each_part_of_a_contract_gains_a_field_nothing_is_renamed_and_old_runs_go_on(driver, tmp_path):
    later = shutil.copytree(Path(remit.__file__).parent, tmp_path / "later/remit")
    for name in ("contract", "conditions", "failure", "steps", "tools"):
        source = later / f"model/{name}.py"
        source.write_text(
            re.sub(r"(?m)^class (?!.*NamedTuple).*:\n", r"\g<0>    added_later: int = 7\n", source.read_text())
        )
    examples = shutil.copytree(ROOT / "specs", tmp_path / "examples", ignore=shutil.ignore_patterns(".remit"))
    add_process(driver.shop)
    driver.decide(driver.run("A2", 400), "approve")
    parent = driver.start(spec="settle")

    command = [sys.executable, "-c", f"import sys; sys.path.insert(1, {str(ROOT)!r})\n{LATER_RELEASE}"]
    out = subprocess.check_output([*command, driver.shop.root, parent, examples], cwd=later.parent)

    with closing(Project.find(examples)) as project:
        names = {contract.name: [contract.version, contract.edition] for contract in project.check()[0]}
    assert json.loads(out) == {"added": 7, "run": "verified", "findings": [], "names": names}
    assert (len(names) > 1, driver.shop.refunds) == (True, [400, 30])


def test_a_later_field_counts_once_it_is_used(driver):
    class LaterRecovery(Recovery):
        pause: int = 0

    class LaterTool(ToolSpec):
        recovery: LaterRecovery

    class LaterContract(Contract):
        tools: dict[str, LaterTool]
        region: str | None = None

    contract = driver.deps.project.contract("refund")

    def version(recovery=(), **added):
        stored = as_stored(contract) | added
        stored["tools"]["send_email"]["recovery"].update(recovery)
        later = LaterContract.model_validate(stored)
        assert as_stored(later) == stored
        return version_of(later)

    assert version() == contract.version
    assert len({version(), version(recovery={"pause": 1}), version(region="eu")}) == 3


def test_a_loaded_contract_keeps_the_edition_that_it_was_stored_under(driver):
    driver.start()
    stored = as_stored(driver.deps.project.contract("refund"))
    del stored["review_share"]
    sql(driver, "update remit_contracts set edition = :e, contract = :c", e=digest(stored), c=json.dumps(stored))

    loaded = [driver.read(contracts.get, digest(stored)), *driver.read(contracts.newest, 1)]

    assert [contract.edition for contract in loaded] == [digest(stored)] * 2


def test_a_users_create_all_makes_only_their_tables(driver):
    driver.shop.add("tools.py", USERS_TABLE)
    try:
        assert driver.run().verification == "verified"
    finally:
        SQLModel.metadata.clear()

    with closing(sqlite3.connect(driver.shop.root / "own.db")) as db:
        assert db.execute("select name from sqlite_master where type = 'table'").fetchall() == [("note",)]
