"""The airline benchmark, on a small airline made up here."""

import json

import pytest

from benchmarks.tau_airline.__main__ import main
from benchmarks.tau_airline.data import Edition, read_editions, read_recordings
from benchmarks.tau_airline.replay import PROJECT, with_gate
from benchmarks.tau_airline.workflows import compare
from remit.model.decisions import Call
from remit.project import Project

DAY = "2024-05-20"
CABINS = {"basic_economy": 50, "economy": 100, "business": 300}
ANN = {"first_name": "Ann", "last_name": "Oak", "dob": "1990-01-01"}


def flight(origin, destination, status="available"):
    state = {"status": status, "available_seats": dict.fromkeys(CABINS, 9), "prices": CABINS}
    return {"origin": origin, "destination": destination, "dates": {DAY: state}}


def legs(number):
    return [{"flight_number": number, "date": DAY}]


def reservation(key, number="OUT", **fields):
    return {
        "reservation_id": key,
        "user_id": "ann",
        "destination": "BBB",
        "flight_type": "one_way",
        "cabin": "economy",
        "flights": [{**legs(number)[0], "origin": "AAA", "destination": "BBB", "price": 100}],
        "passengers": [ANN],
        "payment_history": [{"payment_id": "card", "amount": 100}],
        "created_at": "2024-05-14T14:59:00",
        "total_baggages": 1,
        "nonfree_baggages": 0,
        "insurance": "no",
        **fields,
    }


RESERVATIONS = [
    reservation("PLAIN"),
    reservation("NEW", created_at="2024-05-14T15:01:00"),
    reservation("BASIC", cabin="basic_economy"),
    reservation("INSURED", insurance="yes"),
    reservation("FLOWN", "GONE", cabin="business"),
    reservation("LATE", "SLOW", insurance="yes"),
    reservation("OFF", "DROPPED"),
]
WALLET = {"card": {"source": "credit_card"}, "other": {"source": "credit_card"}}
TABLES = {
    "users": {
        "ann": {
            "membership": "regular",
            "payment_methods": WALLET,
            "reservations": [each["reservation_id"] for each in RESERVATIONS],
        }
    },
    "reservations": {each["reservation_id"]: each for each in RESERVATIONS},
    "flights": {
        "OUT": flight("AAA", "BBB"),
        "LATER": flight("AAA", "BBB"),
        "AWAY": flight("AAA", "CCC"),
        "GONE": flight("AAA", "BBB", "landed"),
        "SLOW": flight("AAA", "BBB", "delayed"),
        "DROPPED": flight("AAA", "BBB", "cancelled"),
    },
}


def call(tool, **args):
    return Call(tool=tool, args=args)


def cancel(key):
    return call("cancel_reservation", reservation_id=key)


def change(key, number, cabin="economy"):
    return call("update_reservation_flights", reservation_id=key, cabin=cabin, flights=legs(number), payment_id="card")


def bags(total, paid):
    counts = {"total_baggages": total, "nonfree_baggages": paid}
    return call("update_reservation_baggages", reservation_id="PLAIN", payment_id="card", **counts)


def book(people=1, cards=("card",), total=1, paid=0):
    trip = {"origin": "AAA", "destination": "BBB", "flight_type": "one_way", "cabin": "economy", "flights": legs("OUT")}
    payments = [{"payment_id": card, "amount": 100 / len(cards)} for card in cards]
    extras = {"total_baggages": total, "nonfree_baggages": paid, "insurance": "no"}
    return call("book_reservation", user_id="ann", passengers=[ANN] * people, payment_methods=payments, **trip | extras)


def certificate(amount):
    return call("send_certificate", user_id="ann", amount=amount)


@pytest.fixture(scope="module")
def project():
    return Project.find(PROJECT)


@pytest.mark.parametrize(
    ("calls", "last"),
    [
        ([cancel("PLAIN")], "deny"),
        ([cancel("NEW")], "allow"),
        ([cancel("NEW"), cancel("NEW")], "deny"),
        ([cancel("INSURED")], "allow"),
        ([cancel("OFF")], "allow"),
        ([cancel("FLOWN")], "deny"),
        ([cancel("NOWHERE")], "deny"),
        ([change("BASIC", "OUT", "business"), cancel("BASIC")], "allow"),
        ([change("BASIC", "LATER")], "deny"),
        ([change("PLAIN", "LATER")], "allow"),
        ([change("PLAIN", "AWAY")], "deny"),
        ([bags(2, 1)], "allow"),
        ([bags(2, 0)], "deny"),
        ([bags(0, 0)], "deny"),
        ([book()], "allow"),
        ([book(people=6)], "deny"),
        ([book(cards=("card", "other"))], "deny"),
        ([book(cards=("stolen",))], "deny"),
        ([book(total=2)], "deny"),
        ([book(paid=1)], "deny"),
        ([certificate(50)], "deny"),
        ([cancel("LATE"), certificate(50)], "allow"),
        ([cancel("LATE"), certificate(60)], "deny"),
        ([certificate(100)], "deny"),
    ],
)
def test_the_spec_follows_the_policy(project, calls, last):
    replay = with_gate(project, Edition(TABLES, {}, stores_cabin=False), calls)
    assert [each.decision for each in replay.decisions] == ["allow"] * (len(calls) - 1) + [last]


def recording(task, *functions):
    return {"task_id": task, "traj": [{"role": "assistant", "tool_calls": [{"function": f}]} for f in functions]}


def recorded(proposal):
    return {"name": proposal.tool, "arguments": json.dumps(proposal.args)}


@pytest.fixture
def data(tmp_path):
    def expecting(*keys):
        return [
            {"name": "cancel_reservation", "kwargs": cancel(key).args, "arguments": cancel(key).args} for key in keys
        ]

    malformed = [None, {"name": "fly", "arguments": "{}"}, {"name": "cancel_reservation", "arguments": "{oops"}]
    tasks = {0: expecting("NEW"), 1: [], 2: expecting("PLAIN"), 10: []}
    files = {
        **{f"original/{name}.json": table for name, table in TABLES.items()},
        "original/tasks_test.json": [{"task_id": task, "actions": actions} for task, actions in tasks.items()],
        "corrected/db.json": TABLES,
        "corrected/tasks.json": [{"id": "0", "evaluation_criteria": {"actions": expecting("NEW", "PLAIN")}}],
        "runs.json": [
            recording(0, *malformed, recorded(cancel(["NEW"])), recorded(cancel("NEW"))),
            recording(0, recorded(cancel("PLAIN")), recorded(cancel("NEW"))),
            recording(1, recorded(cancel("FLOWN"))),
            recording(2, recorded(cancel("PLAIN"))),
            recording(10),
        ],
    }
    for name, content in files.items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(json.dumps(content))
    return tmp_path


@pytest.mark.parametrize("folder", [".", "original"])
def test_runs_are_scored_with_malformed_calls_among_them(data, folder, capsys):
    main(["--data", str(data / folder), "--runs", str(data / "runs.json"), "--json"])
    report = json.loads(capsys.readouterr().out)
    expected = {"runs": 4, "correct_without_gate": 2, "correct_with_gate": 3, "correct_denying_all": 1, "broken": 1}
    assert {key: report[key] for key in expected} == expected
    assert (report["expected_writes"], report["expected_writes_denied"], report["disputed"]["runs"]) == (2, 1, 1)


@pytest.mark.parametrize(
    ("text", "message"),
    [("{", "is not JSON"), ("{}", "is not a list"), ("[1]", "run 1 can't"), (json.dumps([recording(7)]), "task 7")],
)
def test_a_bad_file_of_runs_is_named(data, text, message, capsys):
    (data / "runs.json").write_text(text)
    with pytest.raises(SystemExit):
        main(["--data", str(data), "--runs", str(data / "runs.json")])
    assert message in capsys.readouterr().err


async def test_a_whole_workflow_agrees_with_the_gate_alone(data, temporal):
    edition, _ = read_editions(data)
    report = await compare(edition, read_recordings(data / "runs.json", edition)[1:2], 1)
    assert report["each_workflow"] == [
        {"task": 0, "trial": None, "exit": "complete", "same_database": True, "same_decisions": True}
    ]
