"""Turns a copy of the shop into the project in `payroll/`, with specs that a test writes in a line or two."""

import shutil
from pathlib import Path

TEMPLATE = Path(__file__).parent / "payroll"
INPUTS = ("account: text, default A", "amount: number, default 100", "memo: text, default Dec")
FREE = tuple(f"May call `{tool}`, without approval." for tool in ("pay", "tell", "grant", "revoke", "lock", "unlock"))


class Bank:
    def __init__(self, root):
        self.root = root
        (root / "specs/refund.spec").unlink()
        shutil.copytree(TEMPLATE, root, dirs_exist_ok=True, ignore=shutil.ignore_patterns("__pycache__"))

    def spec(self, name, *steps, inputs=(), given=(), goal="`true`", rules=(), may=FREE, front="", cleanup=(), **lists):
        """`lists` are labelled ones, such as `Limits` and `Failure`."""

        def bullets(items):
            return "".join(f"- {item}\n" for item in items)

        labelled = {"Permissions": [*may, *rules], "Whatever happens": cleanup, **lists}
        (self.root / f"specs/{name}.spec").write_text(
            (f"---\n{front}\n---\n" if front else "")
            + f"# {name}\n## Where We Are\n{bullets(given)}\nInputs:\n{bullets([*INPUTS, *inputs])}\n"
            + f"## Where We Need to Be\n- {goal}\n## How We Get There\n"
            + "".join(f"{number}. {step}\n" for number, step in enumerate(steps, 1))
            + "".join(f"\n{label}:\n{bullets(items)}" for label, items in labelled.items() if items)
        )

    def set(self, name, *lines):
        """`refused` and `lost` are calls that go wrong; `due` and `barred` are facts."""
        (self.root / name).write_text("".join(f"{line}\n" for line in lines))

    @property
    def log(self):
        return (self.root / "log").read_text().splitlines() if (self.root / "log").exists() else []
