"""What the terminal says about a child's request, a void request, and a call that was looked up."""

from remit.project.starter import write_starter
from tests.support.command_line import call, refund

PARENT = """\
# Welcome a pair

## Where We Need to Be

- `steps[1].all(one, one.exit == 'complete')`

## How We Get There

1. For each one in `['Ada', 'Bo']`, run [Welcome](welcome.spec) with name = `one`.
"""


def pair(folder):
    write_starter(folder)
    child = folder / "specs/welcome.spec"
    asking = child.read_text().replace("May write the letter", "May write the letter, with approval from office")
    child.write_text(f"{asking}- Unmet precondition: skip.\n")
    (folder / "specs/pair.spec").write_text(PARENT)


def test_a_childs_request_shows_its_own_spec_and_inputs(tmp_path, embedded):
    pair(tmp_path)
    for said in (call(tmp_path, "run", "pair", "--id", "two"), call(tmp_path, "inbox"), call(tmp_path, "show", "two")):
        assert 'about Welcome a newcomer: name="Bo" part of Welcome a pair (run two)' in said.words
    call(tmp_path, "down")


def test_a_childs_request_does_not_show_an_input_that_is_marked_sensitive(tmp_path, embedded):
    pair(tmp_path)
    tools = tmp_path / "tools.py"
    tools.write_text(tools.read_text().replace("undo=take_back", 'undo=take_back, sensitive=["name"]'))
    about = [line for line in call(tmp_path, "run", "pair").out.splitlines() if line.startswith("about")]
    call(tmp_path, "down")
    assert len(about) == 2 and not any("Ada" in line or "Bo" in line for line in about)


def test_a_run_or_a_void_request_leads_to_the_open_request(remit, embedded):
    old = remit(*refund("A2", 400), "--id", "r1", "--json").request
    new = remit("amend", "r1", "-i", "amount=300", "--as", "sam", "--json").request

    void, run = (remit("approve", one, "--as", "ana") for one in (old, "r1"))

    assert "it is void (the run's inputs were amended)" in void.err and f"now waits on {new}" in void.err
    assert "`r1` is a run, not a request" in run.err and f"it waits on {new}" in run.err


def test_a_call_that_its_lookup_found_is_said_not_to_have_been_sent_again(remit, shop_files, embedded):
    shop_files.fault("issue_refund", "fail after")
    said = remit(*refund("A1", 30)).words
    assert "committed issue_refund: found by its lookup, and not sent again" in said
    assert shop_files.refunds == [30]
