import pytest

from remit.audit import verify_ledger
from remit.runtime.commands.migrating import Migration
from tests.support.driver import person
from tests.support.payroll_project import Bank


class Deploying(Bank):
    def __init__(self, driver):
        super().__init__(driver.shop.root)
        self.driver = driver

    def edit(self, file, old, new):
        text = (self.root / file).read_text()
        assert old in text
        (self.root / file).write_text(text.replace(old, new, 1))

    def deploy(self, file, old, new):
        self.edit(file, old, new)
        self.driver.reopen()

    def need_note(self):
        """`pay` gains a required parameter, and each step gives it."""
        self.edit("tools.py", "amount: float)", "amount: float, note: str)")
        file = self.root / "remit.yaml"
        file.write_text(file.read_text().replace("{call: pay, with: {", "{call: pay, with: {note: inputs.memo, "))

    def run(self, **options):
        return self.driver.run(spec="top", **{"inputs": {}} | options)

    def migrate(self, run, by=None):
        Migration(self.driver.reopen(), "top", by or person("otto")).move(run.id)
        return self.driver.advance(run.id)


@pytest.fixture
def bank(driver):
    """Whatever a test has done, the record must bear it out."""
    yield Deploying(driver)
    assert verify_ledger(driver.deps.ledger).findings == []
