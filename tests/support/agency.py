"""A small agency whose specs each test writes for itself."""

from remit.project import Project

CONFIGURATION = """
tools: [{python: tools.py}]
facts:
  client: {read: get_client, with: {client_id: inputs.client_id}}
  account: {read: get_client, with: {client_id: inputs.client_id}}
  deposit: {read: get_deposit, with: {client_id: inputs.client_id}}
  clients: {read: list_clients}
  files: {read: get_client, for_each: row in clients, with: {client_id: row.id}}
conditions:
  The client exists: client != null
  The client is {stage:new|qualified|signed|active}: client.stage == stage
  The client has replied: client.replied
  The deposit has arrived: deposit.amount > 0
actions:
  move the client: {tools: [move], when: args.client_id == inputs.client_id}
  take a deposit of up to {limit:number}: {tools: [take], when: args.amount <= limit}
  edit the account: {tools: [edit_account]}
  write to the client: {tools: [write]}
  do anything: {tools: [anything]}
steps:
  Take the deposit: {call: take, with: {amount: "10"}}
roles:
  legal: [lee]
  finance: [ana, ben]
"""
TOOLS = """
from remit import effect, read

@read
def get_client(client_id: str) -> dict | None: ...
@read
def get_deposit(client_id: str) -> dict: ...
@read
def list_clients() -> list[dict]: ...

def undo(result): ...

@effect(changes=["client"], undo=undo)
def move(client_id: str, stage: str): ...
@effect(changes=["deposit"], undo=undo, resource="'till'",
        predicts={"deposit": "{'amount': deposit.amount + args.amount}"})
def take(amount: float): ...
@effect(changes=["account"], undo=undo)
def edit_account(): ...
@effect(changes=[])
def write(): ...
@effect(undo=undo)
def anything(): ...
"""


def spec(needs=(), goals=(), steps=(), front="", cleanup=(), **lists):
    """Each keyword is a labelled list, such as `permissions` or `assume`."""

    def bullets(items):
        return "".join(f"- {item}\n" for item in items)

    numbered = "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
    numbered += f"\nWhatever happens:\n{bullets(cleanup)}" if cleanup else ""
    labelled = {label: f"\n{label.capitalize()}:\n{bullets(items)}" for label, items in lists.items()}
    inputs, outputs = labelled.pop("inputs", "\nInputs:\n- client_id: text\n"), labelled.pop("outputs", "")
    return (
        (f"---\n{front}\n---\n" if front else "")
        + f"# A spec\n\n## Where We Are\n\n{bullets(needs)}{inputs}{labelled.pop('assume', '')}\n"
        + f"## Where We Need to Be\n\n{bullets(goals or ['`true`'])}{outputs}\n"
        + f"## How We Get There\n\n{numbered}{''.join(labelled.values())}"
    )


def nested(heading, *steps):
    return heading + "".join(f"\n   {number}. {step}" for number, step in enumerate(steps, 1))


def stage(before, after, **lists):
    return spec([f"The client is {before}"], [f"The client is {after}"], permissions=["May move the client"], **lists)


SPECS = {
    "qualify": stage("new", "qualified"),
    "sign": stage("qualified", "signed"),
    "start": stage("signed", "active"),
    "qualify-if-new": stage("new", "qualified", failure=["Unmet precondition: skip"]),
    "collect": spec([], ["The deposit has arrived"], permissions=["May take a deposit of up to 100"]),
    "welcome": spec(["The deposit has arrived"], permissions=["May write to the client, with approval from legal"]),
    "greet": spec(["The client is new"], permissions=["May write to the client, without approval"]),
    "tidy": spec(permissions=["May edit the account"]),
    "roam": spec(permissions=["May do anything"]),
    "review": spec([], ["The client is qualified (judged by legal)"], permissions=["May move the client"]),
}


def write_agency(root, configuration=CONFIGURATION, tools=TOOLS, **specs):
    root.mkdir(parents=True, exist_ok=True)
    (root / "remit.yaml").write_text(configuration)
    (root / "tools.py").write_text(tools)
    for name, text in (SPECS | specs).items():
        (root / f"{name}.spec").write_text(text)
    return root


def agency(root, **changes):
    return Project.find(write_agency(root, **changes))


def run(name, rest=""):
    return f"Run [{name}]({name}.spec){rest}"
