"""Large values are stored once, and read back as they were."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remit.audit.chain import Chain
from remit.ledger import record
from remit.ledger.parts import Packer, canonical, unpack
from tests.support.audited import findings, sql
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

REFERENCE_LOOKALIKE = {"$value": "0" * 64}
keys = st.sampled_from(["args", "result", "facts", "id", "history", "$value", "$part", "$items", "x"])
leaves = st.sampled_from([None, True, 1, 2.5, "", "é", "0" * 64, "long" * 1100, canonical(REFERENCE_LOOKALIKE)])
values = st.recursive(
    leaves | st.just(REFERENCE_LOOKALIKE),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=3) | inner.map(lambda v: [v] * 17)
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.dictionaries(keys, values, max_size=3), st.sampled_from(["", "seed"]))
def test_any_body_reads_back_as_it_was_written(body, seed):
    packer = Packer(seed)
    packed = packer.pack(body)
    entry = record.Entry(run_id="r", number=1, at=0, kind="any", body=packed, hash="")

    assert unpack(packed, packer.pieces.get) == canonical(body)
    assert Chain("r", record.Head(), [entry], packer.pieces).bodies() == [body]


def stored(driver):
    entries, pieces = "select sum(length(body)) from remit_entries", "select sum(length(text)) from remit_pieces"
    return sql(driver, entries)[0][0] + (sql(driver, pieces)[0][0] or 0)


def test_a_small_unmarked_run_stores_nothing_by_reference(driver, approved):
    assert sql(driver, "select * from remit_pieces") == []
    assert driver.read(record.entries, approved) == driver.read(record.raw_entries, approved)


def test_a_history_of_large_results_is_stored_once(driver):
    driver.shop.change("specs/refund.spec", "read the catalogue", "read the catalogue when `size(history) < 99`")
    turns, size = 40, 20_000

    run = driver.run(script=[call("read_page", number=number, size=size) for number in range(turns)])

    last = json.loads([e for e in driver.read(record.entries, run.id) if e.kind == "decision"][-1].body)
    history = last["grounds"][0]["context"]["history"]
    assert [item["result"] for item in history] == [str(number).ljust(size, ".") for number in range(turns - 1)]
    assert stored(driver) < 1.25 * turns * size
    assert findings(driver) == []


def test_a_growing_list_adds_a_bounded_amount_each_time():
    packer, items = Packer(""), [{"tool": "t", "result": number} for number in range(600)]
    entries = sum(len(canonical(packer.rewrite(items[:length]))) for length in range(600))

    assert entries + sum(len(piece.text) for piece in packer.pieces.values()) < 600 * 1000
