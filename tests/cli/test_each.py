"""`remit run --each`, and the CSV files that it reads."""

import csv
import re
from datetime import UTC, datetime
from functools import partial
from pathlib import Path

import pytest

from remit import UsageError
from remit.project import Project
from remit.sheets.inputs import read_sheet
from tests.support import command_line
from tests.support.payments import PAGE, paid, payments

ROWS = [
    {"invoice_id": "007", "amount": 1250.5, "due": "2027-03-31"},
    {"invoice_id": "Lee, Ann", "amount": 1200, "due": "2027-04-01"},
]
HEAD = "invoice_id,amount,due\n"


@pytest.fixture
def root(tmp_path):
    return payments(tmp_path)


@pytest.fixture
def read(root):
    contract = Project.find(root).contract("pay")
    return lambda text, **fixed: list(read_sheet(text, "in.csv", contract, fixed).rows.values())


@pytest.mark.parametrize(
    "text",
    [
        HEAD + '007,1250.5,2027-03-31\n"Lee, Ann",1200,2027-04-01',
        'Invoice ID,AMOUNT,Due,\r\n007,"$1,250.50",3/31/2027,\r\n,,,\r\n"Lee, Ann","$1,200",4/1/2027,\r\n\r\n',
        "sep=;\nAmount;;\n\ndue;invoiceId;Amount\n31.03.2027;007;1.250,50 €\n01.04.2027;Lee, Ann;1.200 €\n",
        '"March" list\ninvoice-id\tamount\tdue\tnote\n 007 \t1\u00a0250,5\t31/03/2027\t"a\nb"\n'
        "Lee,\u00a0Ann\t1200\t01/04/2027",
        HEAD + '007, 1250.50, "March 31, 2027"\r"Lee, Ann","1,200",01-Apr-2027\r',
        HEAD + '007,"1250,5",2027/03/31 00:00:00\n"Lee, Ann",1.200,2027-4-1',
    ],
)
def test_every_way_of_saving_it_gives_the_same_rows(read, text):
    assert read(text) == ROWS


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (HEAD + "A,1,\n\nB,lots,", r"in.csv:4: column 2 \(amount\): .* must be a number"),
        (HEAD + '"A\nB",1,\n,1,', r"in.csv:4: column 1 .* is empty|in.csv:4: column 1 .* is missing"),
        (HEAD + "A,1,01/02/2027", "may be 2027-02-01 or 2027-01-02"),
        (HEAD + "A,1,13/02/2027\nB,1,02/13/2027\nC,1,01/02/2027", "in.csv:4: .* may be"),
        (HEAD + "A,1,31/03/27", "year has two digits"),
        (HEAD + "A,1,2027-03-31 14:00", "must be a date"),
        ("invoice_id;amount\nA;1.234", "may be 1.234 or 1234"),
        (HEAD + "A,$1.250,", "may be 1.25 or 1250"),
        (HEAD + "A,1.250 €,", "may be 1.25 or 1250"),
        (HEAD + "A,1.250,31.03.2027", "may be 1.25 or 1250"),
        (HEAD + "X,7,\nA,10.10,\nB,20.20,\nAcme Total,30.30,", "in.csv:5: this row looks like a total"),
        (HEAD + "Total March 2027,30,\nA,10,\nB,20,", "in.csv:2: this row looks like a total"),
        (HEAD + "A,10,\nB,20,\nTotal (USD),45,", "looks like a total"),
        (HEAD + "A,10,\nBalance due,45,", "looks like a total"),
        (HEAD + "A,1,\nSumme,1,", "looks like a total"),
        (HEAD + "#BEZUG!,1,", "spreadsheet's error"),
        (HEAD + "A,$1,\nB,€1,", "an earlier row is in \\$"),
        (HEAD + "A,0.12345678901234567891,", "more digits"),
        (HEAD + "1.23E+11,1,", "shortened"),
        (HEAD + "#N/A,1,", "spreadsheet's error"),
        (HEAD + "A,1,250.50,2027-03-31", "column 4 has no heading"),
        (HEAD + "A,1,\nTotal,1,", "looks like a total"),
        (HEAD + "A,1,\n" + HEAD, "repeats the header"),
        (HEAD + 'A,1,\n"B,1,\nC,1,', "in.csv:3: this row can't be read"),
        (HEAD, "no rows below"),
        (HEAD + "A,1,\n" * 10_001, "more than 10,000 rows"),
        ("invoice_id,amount,dew\nA,1,2027-03-31", "no column is named `due`, and no input is named `dew`"),
        ("invoice_id,amount,Amount\nA,1,2", "`amount` is given twice"),
        ("invoice_id\nA", "no column is named `amount`"),
        ("A,1\nB,2", "no header"),
    ],
    ids=lambda value: value[-30:],
)
def test_what_can_not_be_relied_on_is_named(read, text, said):
    with pytest.raises(UsageError, match=said):
        read(text)


def test_a_name_with_total_in_it_and_a_number_with_a_hash_are_values(read):
    rows = read(HEAD + '#12,CHF 10,\n#AB-1,CHF 20,\nTotal Energies,"CHF 1\'000.00",')
    assert [row["amount"] for row in rows] == [10, 20, 1000]


def test_an_input_can_be_the_same_for_all_rows(read):
    assert read("invoice_id\nA\nB", amount="5") == [{"invoice_id": one, "amount": 5, "due": None} for one in "AB"]


@pytest.fixture
def each(root, embedded, monkeypatch):
    monkeypatch.chdir(root)

    def run(text, *options):
        Path("in.csv").write_text(HEAD + text)
        return command_line.call(root, "run", "pay", "--each", "in.csv", *options)

    return run


def test_the_example_of_the_docs(root, each):
    (root / "march.csv").write_text(re.search(r"```csv\n(.*?)```", PAGE, re.DOTALL)[1], encoding="utf-8-sig")
    command, shown = re.search(r"\$ remit (.*?)\n(.*?)```", PAGE, re.DOTALL).groups()
    done = command_line.call(root, *command.split())
    assert done.code == 0 and re.match(
        ".*".join(re.escape(part.strip()) for part in shown.split("...")), done.out, re.DOTALL
    )
    assert paid(root) == {"A-1": [1250.5], "A-2": [80]} and "Notes" in done.err


def test_a_bad_row_starts_nothing(root, each):
    done = each("A,1,\nB,x,\nC,y,")
    assert done.code == 2 and "in.csv:3: column 2" in done.err and "in.csv:4: column 2" in done.err
    assert command_line.call(root, "runs", "--json").json == []


def test_running_it_again_starts_only_what_is_missing(root, each):
    assert each("A,1,\nB,2,", "--detach").code == 0
    spec = root / "pay.spec"
    spec.write_text(spec.read_text().replace("- amount: number", "- amount: number\n- unit: text, default EUR"))
    again = each("C,3,\nB,2.00,\nA,1,", "--json")
    assert [(row["line"], row["verification"]) for row in again.json["runs"]] == [(n, "verified") for n in (2, 3, 4)]
    assert [row["is_earlier"] for row in again.json["runs"]] == [False, True, True] and paid(root) == {
        "A": [1],
        "B": [2],
        "C": [3],
    }
    edited = each("A,1,\nB,20,\nC,3,")
    assert edited.code == 2 and "may be that row changed" in edited.err and paid(root)["B"] == [2]


def test_a_row_whose_run_was_archived_is_not_started_again(root, each, tmp_path):
    assert each("A,1,").code == 0
    now = datetime.now(UTC).isoformat()
    assert command_line.call(root, "archive", "--before", now, "--to", tmp_path / "old", "--json").json["runs"] == 1
    assert "may be that row changed" in each("A,10,").err
    old, new = each("A,1,\nB,2,", "--json").json["runs"]
    assert (old["verification"], "archived to" in old["reason"], new["is_earlier"]) == ("verified", True, False)
    assert paid(root) == {"A": [1], "B": [2]}


def test_the_outcomes_are_saved_as_text_and_a_row_that_did_nothing_can_be_corrected(root, each):
    save = partial(each, "=1+1,5,\nB,-2,\nC,20000,", "--save")
    assert save("in.csv").code == save("nowhere/out.csv").code == 2
    assert save("out.csv").code == 1
    rows = list(csv.DictReader((root / "out.csv").read_text(encoding="utf-8-sig").splitlines()))
    assert [(row["invoice_id"], row["outcome"][:7], row["total"]) for row in rows] == [
        ("'=1+1", "verifie", "5"),
        ("B", "failed ", ""),
        ("C", "waiting", ""),
    ]
    assert each("=1+1,5,\nB,2,\nC,20000,").code == 2
    assert command_line.call(root, "handoff", rows[1]["run"], "--done", "--as", "ana").code == 0
    assert each("=1+1,5,\nB,2,\nC,20000,").code == 4 and paid(root) == {"=1+1": [5], "B": [2]}
