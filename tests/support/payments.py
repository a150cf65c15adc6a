"""The project of docs/starting.md."""

import json
import re
from collections import defaultdict
from pathlib import Path

PAGE = (Path(__file__).parents[2] / "docs/starting.md").read_text()
TOOLS = '''
import json
from pathlib import Path

from remit import effect, read

BOOK = Path(__file__).with_name("paid.jsonl")


@read
def total_paid(invoice_id: str) -> float:
    """What has been paid."""
    return sum(amount for id, amount in map(json.loads, BOOK.read_text().splitlines()) if id == invoice_id)


@effect(changes=["paid"])
def pay(invoice_id: str, amount: float) -> None:
    """Pays."""
    with BOOK.open("a") as book:
        book.write(json.dumps([invoice_id, amount]) + "\\n")
'''
YAML = """\
tools:
  - python: tools.py
roles:
  finance: [ana]
facts:
  paid: {read: total_paid, with: {invoice_id: inputs.invoice_id}}
steps:
  Pay it: {call: pay, with: {invoice_id: inputs.invoice_id, amount: inputs.amount}}
"""
SPEC = """\
# Pay

## Where We Are

- `inputs.amount > 0`

{inputs}
## Where We Need to Be

- `paid == inputs.amount`

Outputs:
- total: `paid`

## How We Get There

1. Pay it.

Permissions:
- May call `pay` when `args.amount <= 10000`, without approval.
- May call `pay`, with approval from finance.
"""


def payments(folder):
    inputs, triggers = (re.search(rf"```{kind}\n(.*?)```", PAGE, re.DOTALL)[1] for kind in ("markdown", "yaml"))
    files = {"tools.py": TOOLS, "remit.yaml": YAML + triggers, "pay.spec": SPEC.format(inputs=inputs), "paid.jsonl": ""}
    for name, text in files.items():
        (folder / name).write_text(text)
    return folder


def paid(folder):
    found = defaultdict(list)
    for invoice, amount in map(json.loads, (folder / "paid.jsonl").read_text().splitlines()):
        found[invoice].append(amount)
    return found
