"""Large values are stored once, and read back as they were."""

import copy
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from remit.audit.chain import Chain
from remit.ledger import record
from remit.ledger.parts import REFERENCE, Packer, canonical, named_within, unpack
from tests.support.audited import findings, sql
from tests.support.shop_project import call

pytestmark = pytest.mark.postgres

REFERENCE_LOOKALIKE = {"$value": "0" * 64}
keys = st.sampled_from(
    ["args", "result", "facts", "id", "history", "context", "inputs", "$value", "$part", "$long", "x"]
)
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

    assert unpack(packed, packer.find) == canonical(body)
    assert Chain("r", record.Head(), [entry], reached(packed, packer)).bodies() == [body]


def reached(packed, packer):
    named = REFERENCE.findall(packed)
    for form, digest in named:
        named += set(named_within(form, packer.find(digest))) - set(named)
    return {digest: packer.find(digest) for _, digest in named}


@pytest.mark.parametrize("seed", ["", "seed"])
def test_a_history_is_packed_alike_whatever_was_packed_before(seed):
    rng, calls = random.Random(1), []
    for _ in range(40):
        for _ in range(rng.randrange(20)):
            calls.insert(rng.choice([len(calls)] * 9 + [len(calls) // 2]), {"result": rng.choice([1, True, 1.0])})
        calls = calls[: -rng.randrange(1, 4)]
        body, packer = {"context": {"history": list(calls)}}, Packer(seed)

        packed = canonical(packer.rewrite(body))

        assert packed == canonical(Packer(seed).rewrite(copy.deepcopy(body)))
        assert unpack(packed, packer.find) == canonical(body)


@pytest.mark.parametrize("shape", [list, "\n".join, dict.fromkeys])
def test_a_long_fact_that_differs_a_little_adds_little(shape):
    rng, lines, known = random.Random(1), [f"line {number} of the log" for number in range(5000)], {}
    for version in range(21):
        lines.insert(rng.randrange(len(lines)), f"new line {version}")
        packer = Packer("")
        known |= reached(packer.pack({"facts": {"log": {"value": shape(lines)}}}), packer)

    assert sum(len(piece.text) for piece in known.values()) < 3 * len(canonical(shape(lines)))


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
