"""No change that the diff calls harmless lets a run do what the old version would have stopped or asked about."""

import pytest

from remit.proofs import (
    compare_cleanup,
    compare_gates,
    compare_guidance,
    compare_responses,
    compare_sequels,
    compare_steps,
)
from tests.searching.changes import Found, search


def test_no_harmless_change_lets_a_run_do_more():
    found = search(range(60), Found())

    assert not found.failures, "\n\n".join(found.failures.values())
    assert found.verdicts["narrower/same"] >= 5 and found.verdicts["same/same"] and found.deeds >= 20


def nothing(*_):
    return ()


# A part of the diff to leave out, and a change that shows its lack. After editing the generator, find them again by
# running the long mode without that part.
FAULTS = {
    "the order of steps": (compare_steps, "findings", nothing, 766),
    "a child that skips": (compare_responses, "_skips_more", nothing, 157),
    "a call beyond the parent": (compare_gates.ChildCalls, "approvals", compare_gates.OwnCalls.approvals, 1793),
    "what follows a restriction": (compare_sequels, "findings", nothing, 841),
    "guidance": (compare_guidance, "findings", nothing, 82),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_the_search_finds_a_fault_in_the_diff(monkeypatch, fault):
    *replacement, seed = FAULTS[fault]
    assert not search([seed], Found()).failures

    monkeypatch.setattr(*replacement)

    assert search([seed], Found()).failures.keys() == {seed}


def test_no_harmless_change_holds_up_a_clean_up_and_the_search_finds_one_that_does(monkeypatch):
    found = search(range(10, 20), Found(), branching=True)
    assert not found.failures, "\n\n".join(found.failures.values())

    monkeypatch.setattr(compare_cleanup, "findings", nothing)

    assert "keep standing" in search([18], Found(), branching=True).failures[18]
