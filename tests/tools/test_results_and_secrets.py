import json
from decimal import Decimal

import rfc8785
from hypothesis import given, settings
from hypothesis import strategies as st

from remit.tools.results import as_json, as_receipt
from remit.tools.secrets import scrub

TEXT = st.text(st.sampled_from("\x00\ud800\udfff\ufdd0\ufffd0fd8é"), max_size=6)
NUMBERS = st.integers() | st.floats() | st.decimals() | st.integers(2**53 - 2, 2**53 + 2)
VALUES = st.dictionaries(TEXT, st.lists(TEXT | NUMBERS | st.binary(), max_size=4), max_size=3)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(VALUES)
def test_every_result_is_canonical_json_without_a_nul(value):
    canonical = rfc8785.dumps(as_receipt(value))
    assert b"\\u0000" not in canonical.replace(b"\\\\", b"")
    json.dumps(as_receipt(value), allow_nan=False)


def test_different_values_stay_different():
    values = [None, float("nan"), float("inf"), -float("inf"), 2**53, 2**53 + 1, 10**5000, 0.1]
    values += [Decimal("0.1000000000000000000001"), "", "\x00", "\ufdd00000", "\ud800", "\ud801", "\ufffd"]
    assert len({rfc8785.dumps(as_json(value)) for value in values}) == len(values)


def test_a_receipt_survives_a_cycle_clashing_keys_and_a_broken_repr():
    class Awkward:
        def __repr__(self):
            raise RuntimeError

    cycle = []
    cycle.append(cycle)
    assert as_receipt(cycle) == "[left out: too large]"
    assert as_receipt({1: "a", "1": "b"}) == "{1: 'a', '1': 'b'}"
    assert "Awkward" in as_receipt(Awkward())


def test_secrets_are_hidden_however_they_are_spelt(monkeypatch):
    monkeypatch.setenv("SHOP_API_KEY", 'k/e y"1')
    monkeypatch.setenv("DATABASE_URL", "postgresql://me:hunter%212@db/shop")
    assert scrub('k/e y"1 k%2Fe%20y%221 k/e y\\"1') == " ".join(["${SHOP_API_KEY}"] * 3)
    assert scrub("password hunter!2 failed") == "password ${DATABASE_URL:password} failed"
    assert scrub("at https://you:other@host/a@b") == "at https://you:***@host/a@b"


def test_ordinary_settings_are_left_alone(monkeypatch):
    for name, value in {"KEYBOARD": "qwerty", "USE_TOKEN": "true", "SORT_KEY": "id", "CITY": "Wellington"}.items():
        monkeypatch.setenv(name, value)
    assert scrub("qwerty true id Wellington") == "qwerty true id Wellington"
