"""The examples of docs/people.md, docs/calendars.md and docs/batches.md."""

import re
import shlex
from datetime import datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

from remit.language.words import duration
from remit.model.durations import ends
from remit.project import Project
from tests.support.command_line import call
from tests.support.firm import BILLS, YAML, world

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return dict(re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL))


def play(firm, console):
    for step in console.split("$ remit ")[1:]:
        command, *expected = step.splitlines()
        if "REQUEST" in command:
            command = command.replace("REQUEST", call(firm.root, "inbox", "--json").json[0]["id"])
        printed = call(firm.root, *shlex.split(command)).words
        for line in expected:
            assert re.search(".*".join(map(re.escape, " ".join(line.split()).split("..."))), printed), printed


def test_people(firm):
    page = blocks("people.md")
    (firm.root / "bill.spec").write_text(page["markdown"])
    assert page["yaml"] in YAML
    assert Project.find(firm.root).contract("bill").roles_named == {"the budget holder"}
    play(firm, page["console"].replace("ana ... dan ...", "ana dan"))


def test_calendars(firm):
    page = blocks("calendars.md")
    firm.add("remit.yaml", page["yaml"])
    firm.add("bill.spec", "\n" + page["markdown"])
    project = Project.find(firm.root)
    assert (project.check(["bill"])[1], project.contract("bill").limits[0].window) == ([], "month")
    rows = re.findall(r"\| (\w+day \d.*) \| `(.*)` \| (.*) \|", (DOCS / "calendars.md").read_text())
    zone = ZoneInfo(project.settings.timezone)
    week = {f"{at:%A %H:%M}": at for at in (datetime(2040, 3, 5, tzinfo=zone) + timedelta(hours=n) for n in range(168))}
    found = [ends(duration(length, project.settings.calendar), week[start].timestamp()) for start, length, _ in rows]
    assert [f"{datetime.fromtimestamp(end, zone):%A %H:%M}" for end in found] == [end for _, _, end in rows] != []


def test_batches(firm, embedded):
    page = blocks("batches.md")
    firm.change("bills.spec", BILLS.splitlines()[-1], page["markdown"])
    play(firm, page["console"])
    assert sorted(world.paid) == [("B1", 10), ("B3", 30)]
