import pytest

from remit.errors import InvalidProject
from tests.support.bank import PAY, spec

USES_IT = ["`acct.owed > 0`"]
READ, THINK, RUN = "May call get_account.", "Think about it.", "Run [Child](child.spec)."
GIVE = "Run [Child](child.spec) with iban = `bank.name`."
MODEL = "model:openai:m"


def reader(rule, **options):
    return {"top": spec(THINK, goals=USES_IT, permissions=[rule], **options)}


READABLE = {
    "in the spec": reader(READ),
    "with approval": reader("May call get_account, with approval from finance.", executor=MODEL),
    "for some arguments": reader("May call get_account when `args.account == 'B' || args.account == 'A'`."),
    "in a spec that does not use it": {"top": spec(THINK, executor=MODEL, permissions=[READ])},
    "in a child": {"top": spec(RUN, goals=USES_IT), "child": spec(THINK, permissions=[READ])},
    "in a parent": {"top": spec(RUN, THINK, permissions=[READ]), "child": spec(THINK, goals=USES_IT)},
    "for a step that an agent does": {
        "top": spec("Look the account up.", executor="mcp", goals=USES_IT, permissions=[READ])
    },
}
NEEDED = {
    "an argument": {"top": spec("Pay them and succeed.", executor=MODEL, permissions=[PAY])},
    "an argument from an input": {
        "top": spec(GIVE, executor="human"),
        "child": spec("Pay the input.", inputs=["iban: text"], permissions=[PAY]),
    },
    "an input": {"top": spec(GIVE), "child": spec(THINK, executor="mcp", inputs=["iban: text"])},
}
FINE = {
    "another constant": reader("May call get_account when `args.account == 'B' && notice != ''`."),
    "anything but that": reader("May call get_account when `'A' != args.account`."),
    "a step of Remit's": {"top": spec("Look the account up.", goals=USES_IT, permissions=[READ])},
    "a derived fact's tool": {"top": spec(THINK, goals=["`bank != null`"], permissions=["May call get_bank."])},
    "an input for the gate": {
        "top": spec(GIVE),
        "child": spec(
            THINK, executor=MODEL, inputs=["iban: text"], permissions=["May call pay when `args.to != inputs.iban`."]
        ),
    },
}


@pytest.mark.parametrize(
    ("code", "specs"),
    [
        pytest.param(code, specs, id=name)
        for code, shapes in [("private-fact-readable", READABLE), ("private-fact-needed", NEEDED)]
        for name, specs in shapes.items()
    ],
)
def test_it_is_an_error_at_its_line_and_stops_a_new_run(bank, code, specs):
    bank.write(**specs)
    (error,) = bank.errors()
    line = (bank.root / error.file).read_text().splitlines()[error.line - 1]
    assert error.code == code and line.startswith("- May" if code.endswith("readable") else "1. ")
    with pytest.raises(InvalidProject):
        bank.start("human")
    assert bank.runs == []


@pytest.mark.parametrize("shape", FINE)
def test_what_gives_nothing_away_is_no_error(bank, shape):
    bank.write(**FINE[shape])
    assert bank.errors() == []
