"""The errors of `check` in a spec that compiles, and that they stop new runs only."""

from contextlib import closing

import pytest

from remit.client.schedules import offer_by_name
from remit.errors import InvalidProject
from remit.governance import publishing
from remit.model.moves import AdmitInput
from remit.project import Project
from remit.runtime import engine
from tests.support.command_line import call
from tests.support.driver import person

CONFIGURATION = """
tools: [{python: tools.py}]
facts:
  order: {read: get, with: {id: "'o'"}}
  twin: {read: get, with: {id: inputs.id}}
  stock: {read: get, with: {id: "'s'"}}
  customer: {read: get_customer, with: {id: order.customer_id}}
roles:
  finance: [ana, ben]
  legal: [Ana]
  audit: [ana, ANA]
  vacant: []
  covered: {members: [], respond_within: 1 hour, fallback: finance}
"""
TOOLS = '''
from remit import effect, read

@read
def get(id: str) -> dict:
    """A record."""

@read
def get_customer(id: str) -> dict:
    """A customer."""

@effect({})
def refund(amount: float) -> None:
    """Sends money back."""
'''
WITHIN, IN_STOCK, SOLVENT = "order.refunded <= order.total", "order.refunded <= stock.value", "customer.balance > 0"
FREELY, APPROVED = "May call refund, without approval", "May call refund, with approval from finance"
SMALL = "May call refund when `args.amount < 9`, without approval"
ASK = "Must ask finance before they call refund"
PREDICTS = """predicts={"order": "{'refunded': order.refunded + args.amount}"}"""
UNGUARDED, TOO_FEW = ["unguarded-invariant"], ["too-few-members"]


def spec(*permissions, always=None, front="", goal="`true`", steps="", more=""):
    rules = "".join(f"- {each}\n" for each in permissions)
    lists = (f"Permissions:\n{rules}\n" if rules else "") + (f"Always:\n- `{always}`\n" if always else "")
    head = f"---\n{front}\n---\n" if front else ""
    return f"{head}## Where We Need to Be\n- {goal}\n## How We Get There\n{steps}\n\n{lists}\n{more}"


@pytest.fixture
def errors(tmp_path):
    def check(text, declared="", child=None):
        files = {"remit.yaml": CONFIGURATION, "tools.py": TOOLS.format(declared), "top.spec": text, "child.spec": child}
        for name, content in files.items():
            (tmp_path / name).write_text(content or spec())
        with closing(Project.find(tmp_path)) as project:
            check.found = [found for found in project.check(["top"])[1] if found.severity == "error"]
        return [found.code for found in check.found]

    return check


@pytest.mark.parametrize(
    ("always", "declared", "expected"),
    [
        (WITHIN, "", UNGUARDED),
        (WITHIN, "changes=['order']", UNGUARDED),
        (WITHIN, "changes=['twin']", UNGUARDED),
        (WITHIN, "changes=['stock']", []),
        (WITHIN, "changes=[]", []),
        (WITHIN, PREDICTS, []),
        (WITHIN, "undo=lambda result: None", []),
        ("inputs.id != ''", "", []),
        (IN_STOCK, PREDICTS, UNGUARDED),
        (IN_STOCK, f"changes=['order'], {PREDICTS}", []),
        (SOLVENT, "changes=['order']", UNGUARDED),
        (SOLVENT, f"changes=['order'], {PREDICTS}", []),
        (SOLVENT, f"changes=['order'], {PREDICTS.replace('refunded', 'customer_id')}", UNGUARDED),
    ],
)
def test_an_invariant_needs_a_prediction_of_each_fact_that_an_irreversible_effect_may_change(
    errors, always, declared, expected
):
    assert errors(spec(FREELY, always=always), declared) == expected


@pytest.mark.parametrize(
    ("permissions", "expected"),
    [
        ([APPROVED], []),
        (["May call refund, with confirmation from the requester"], []),
        ([SMALL, APPROVED], UNGUARDED),
        ([FREELY, ASK], []),
        ([FREELY, f"{ASK} when `args.amount < 9`"], UNGUARDED),
        ([SMALL, f"{ASK} when `args.amount < 9`"], []),
        ([FREELY, "May not call refund"], []),
    ],
)
def test_an_effect_that_a_person_always_sees_first_needs_no_prediction(errors, permissions, expected):
    assert errors(spec(*permissions, always=WITHIN)) == expected


@pytest.mark.parametrize(
    ("above", "below", "declared", "expected"),
    [
        ([], FREELY, "", UNGUARDED),
        ([], FREELY, PREDICTS, []),
        ([], APPROVED, "", []),
        ([APPROVED], FREELY, "", []),
        ([ASK], FREELY, "", []),
    ],
)
def test_a_parents_invariant_is_guarded_against_its_childrens_effects(errors, above, below, declared, expected):
    parent = spec(*above, always=WITHIN, steps="1. Run [Child](child.spec).")
    assert errors(parent, declared, spec(below)) == expected


def test_the_error_shows_what_to_write(errors):
    errors(spec(FREELY, always=IN_STOCK), PREDICTS)
    assert "no `predicts` says what it does to `stock`" in errors.found[0].message
    assert all(way in errors.found[0].help for way in ('{"stock": ', "`changes`", "`undo`", "Must ask"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (spec(APPROVED.replace("finance", "vacant")), TOO_FEW),
        (spec(APPROVED.replace("finance", "covered")), []),
        (spec(APPROVED.replace("finance", "2 of finance")), []),
        (spec(APPROVED.replace("finance", "3 of finance")), TOO_FEW),
        (spec(APPROVED.replace("finance", "2 of audit")), TOO_FEW),
        (spec(APPROVED, ASK.replace("finance", "legal")), []),
        (spec(APPROVED.replace("finance", "audit"), ASK.replace("finance", "legal")), TOO_FEW),
        (spec(FREELY, ASK.replace("finance", "vacant")), TOO_FEW),
        (spec(front="owner: vacant"), TOO_FEW),
        (spec(goal="It is good (judged by vacant)"), TOO_FEW),
        (spec(steps="1. Ask vacant to sign."), TOO_FEW),
        (spec(more="Failure:\n- Stale state: escalate to vacant"), TOO_FEW),
        (spec(more="Failure:\n- Stale state: escalate"), []),
    ],
)
def test_whoever_a_run_may_wait_for_must_exist(errors, text, expected):
    assert errors(text) == expected


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("Ask the finance team to sign off.", ["unenforced-sign-off"]),
        ("Wait for Finance to approve it.", ["unenforced-sign-off"]),
        ("If `true`, get sign-off from legal.", ["unenforced-sign-off"]),
        ("Ask finance to sign off.", []),
        ("Ask the customer to approve the quote.", []),
        ("Tell finance what was approved.", []),
    ],
)
def test_guidance_cannot_pass_for_a_roles_sign_off(errors, step, expected):
    assert errors(spec(steps=f"1. {step}")) == expected


def test_a_facts_argument_of_the_wrong_type_is_named(errors):
    assert errors("## Where We Are\nInputs:\n- id: integer\n" + spec(goal="`twin.done`")) == ["bad-argument"]
    assert "`id: string(inputs.id)`" in errors.found[0].help


BREAKS = {
    "unguarded-invariant": ("tools.py", 'changes=["emails"], ', ""),
    "too-few-members": ("remit.yaml", "[ana, ben, cy]", "[]"),
}


@pytest.mark.parametrize("code", BREAKS)
def test_no_door_starts_or_offers_a_spec_with_such_an_error(driver, code):
    driver.shop.change(*BREAKS[code])
    deps = driver.deps
    for attempt in (
        driver.start,
        lambda: offer_by_name(deps, deps.project.family("refund")),
        lambda: publishing.publish(deps, "refund", person("sam")),
    ):
        with pytest.raises(InvalidProject, match=code):
            attempt()
    assert call(driver.shop.root, "check").code == 3
    doctor = call(driver.shop.root, "doctor")
    assert (doctor.code, code in doctor.words) == (1, True)
    assert call(driver.shop.root, "explain", "refund").code == 0


def test_an_open_run_finishes_and_its_stored_contract_starts_no_other(driver):
    offer_by_name(driver.deps, driver.deps.project.family("refund"))
    run = driver.start()
    driver.shop.change(*BREAKS["too-few-members"])
    arrival = AdmitInput(spec="refund", workflow_id="by-name", arguments=(b'{"order_id": "A2", "amount": 400}',))

    with pytest.raises(InvalidProject, match="too-few-members"):
        engine.admit(driver.reopen(), arrival, "first")
    assert driver.advance(run).state == "completed"


@pytest.mark.parametrize(("by", "said"), [("ana", True), ("sam", False)])
def test_a_request_says_so_when_only_its_starter_could_have_approved(driver, by, said):
    driver.shop.change("remit.yaml", "[ana, ben, cy]", "[ana]")
    assert ("Nobody can approve this" in driver.run("A2", 400, by=by).waiting[0].text) is said
