"""Taking over a failed run from the command line and from Python."""

from functools import partial
from itertools import product

import pytest

from remit import Client, NotAllowed, UsageError
from remit.model.decisions import Abstain
from tests.support import command_line
from tests.support.web import give_roles


@pytest.fixture
def remit(shop_files):
    give_roles(shop_files)
    return partial(command_line.call, shop_files.root)


@pytest.fixture
def failed(remit, driver):
    return driver.run(script=[Abstain(text="no")]).id


def test_a_handoff_is_listed_passed_rejected_and_accepted(remit, failed):
    def waiting(*who):
        return [one["role"] for one in remit("handoffs", *who, "--json").json]

    assert f"{failed} refund support" in remit("handoffs").words
    assert f"remit -C {remit.args[0]} handoff {failed} --accept --as NAME" in remit("show", failed).out
    assert (waiting(), waiting("--as", "sue"), waiting("--as", "lee")) == (["support"], ["support"], [])

    passed = remit("handoff", failed, "--pass", "legal", "--as", "sue", "--note", "A dispute")
    assert 'legal takes it from here, after sue: "A dispute"' in passed.words
    assert (waiting("--as", "sue"), waiting("--as", "lee")) == ([], ["legal"])

    rejected = remit("handoff", failed, "--reject", "--reason", "Not ours", "--as", "lee", "--json")
    assert (rejected.code, rejected.json["custody"]["role"], waiting()) == (0, None, [None])

    assert "accepted by olga" in remit("handoff", failed, "--accept", "--as", "olga").words
    assert remit("handoffs").out == "No handoff is waiting.\n"
    assert "--accept" not in remit("show", failed).out
    again = remit("handoff", failed, "--accept", "--as", "sue")
    assert (again.code, "accepted by olga" in again.err) == (1, True)
    record = remit("show", failed, "--record", "--json").json["record"]
    answers = [entry["body"] for entry in record if entry["kind"] == "handoff"]
    assert [(one["verb"], one["person"]["door"]) for one in answers] == [
        (v, "cli") for v in ("pass", "reject", "accept")
    ]


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        ([], "exactly one flag"),
        (["--accept", "--reject"], "exactly one flag"),
        (["--reject"], "needs a reason"),
        (["--pass", "nowhere"], "there is no such role"),
        (["--pass", "support"], "has this handoff already"),
        (["--accept", "--as", " "], "can't be a person's name"),
        (["--accept", "--note", "x" * 30_000], "plain text of at most"),
    ],
)
def test_a_wrong_answer_changes_nothing(remit, failed, arguments, said):
    refused = remit("handoff", failed, "--as", "sue", *arguments)

    assert (refused.code, said in refused.err) == (2, True)
    assert [(one["role"], one["by"]) for one in remit("handoffs", "--json").json] == [("support", None)]


def test_what_the_operators_reject_is_closed_though_it_was_passed_to_them_by_name(remit, failed):
    remit("handoff", failed, "--pass", "operators", "--as", "sue")
    closed = remit("handoff", failed, "--reject", "--note", "No case", "--as", "olga", "--json")
    assert closed.json["custody"]["status"] == "rejected"


async def test_the_client_lists_and_answers_handoffs(shop_files, driver, failed):
    completed = driver.run("A4").id
    async with Client(shop_files.root) as client:
        assert [one.run_id for one in await client.handoffs()] == [failed]
        with pytest.raises(UsageError, match="no answer to a handoff"):
            await client.handoff(failed, "take", by="sue")
        for listing, limit in product((client.handoffs, client.runs, client.inbox, client.incidents), (-1, 10**30)):
            with pytest.raises(UsageError, match="`limit` is from"):
                await listing(limit=limit)
        with pytest.raises(NotAllowed, match="nothing to hand off"):
            await client.handoff(completed, "accept", by="sue")

        assert (await client.handoff(failed, "pass", to="legal", by="sue")).custody.role == "legal"
        assert [len(await client.handoffs(by=name)) for name in ("sue", "lee")] == [0, 1]
        assert (await client.handoff(failed, "accept", by="lee")).custody.status == "accepted"
        assert await client.handoffs() == []
