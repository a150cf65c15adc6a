import mailbox
import shutil
from pathlib import Path

import pytest

from remit import Refused
from remit.project import Project

SPECS = Path(__file__).parents[2] / "specs"


@pytest.fixture
def folder(tmp_path):
    return shutil.copytree(
        SPECS,
        tmp_path / "firm",
        ignore=shutil.ignore_patterns("data", ".remit", "git*", "access", "disk", "support", "payables"),
    )


def test_every_example_checks_clean_and_makes_no_data(folder):
    contracts, diagnostics = Project.find(folder).check()
    assert (len(contracts), diagnostics) == (len(list(folder.rglob("*.spec"))), [])
    assert not (folder / "data").exists()


def test_an_invitation_is_real_mail_with_a_real_event_and_can_be_looked_up(folder):
    tools, args = Project.find(folder).tools, {"client_id": "acme", "to": "alex@acme.example"}
    invite = tools.get("send_invitation")
    assert isinstance(invite.send(args, "op").exception(), Refused)
    tools.get("book_kickoff").send({"client_id": "acme", "day": "2027-03-01"}, "booking").result()
    assert invite.lookup(args, "op").result() is None
    assert invite.send(args, "op").result() == invite.lookup(args, "op").result()
    [message] = mailbox.Maildir(folder / "data" / "mail")
    assert "DTSTART:20270301T100000Z" in message.get_payload(1).get_payload(decode=True).decode()


def test_each_undo_puts_back_what_the_reads_showed(folder):
    tools = Project.find(folder).tools
    cedar, noor = {"client_id": "cedar"}, {"person_id": "noor"}
    reads = dict.fromkeys(["get_client", "get_agreement", "get_workspace", "get_kickoff"], cedar)
    reads |= {"clients_led": noor, "equipment_held": noor, "get_invoice": {"timesheet_id": "T-101"}}
    calls = {
        "add_client": cedar,
        "assign_partner": cedar,
        "set_status": cedar | {"status": "qualified"},
        "draft_agreement": cedar | {"fee": 1, "starts_on": "2027-01-01"},
        "create_workspace": cedar,
        "add_document": cedar | {"document": "contact-sheet"},
        "book_kickoff": cedar | {"day": "2027-01-01"},
        "issue_invoice": {"timesheet_id": "T-101", "amount": 1},
        "hand_over_clients": noor | {"to": "tom"},
        "book_in_equipment": noor,
    }
    assert set(calls) == {name for name, spec in tools.specs.items() if spec.undo}

    def world():
        return {name: tools.read(name, args) for name, args in reads.items()}

    done = [(name, args, world(), tools.get(name).send(args, name).result()) for name, args in calls.items()]
    for name, args, before, receipt in reversed(done):
        assert world() != before
        tools.get(name).undoer.send(args, f"undo-{name}", receipt).result()
        assert world() == before
