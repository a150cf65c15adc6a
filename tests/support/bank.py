"""A project with one private fact, whose every value holds `MARK`, and every way to look at its runs from outside."""

import asyncio
import json
from types import SimpleNamespace

from remit.client.backend import Backend
from remit.ledger import outbox, requests, runs, turns
from remit.service.agent_run import AgentRun
from tests.support.web import Web

MARK = "7391582046"
IBAN = f"NO93-{MARK}"
TOOLS = f'''
from pathlib import Path

from remit import Refused, effect, read

LOG = Path(__file__).with_name("paid.log")


@read
def get_account(account: str) -> dict:
    """The account."""
    if account != "A":
        return {{"iban": "DE44-open"}}
    return {{"iban": "{IBAN}", "owed": {MARK}, "others": ["{IBAN}-1", "{IBAN}-2"], "keyed": {{"{IBAN}": 1}}}}


@read
def get_bank(iban: str) -> dict:
    """The bank that holds it."""
    if iban == "broken":
        raise ValueError("no bank")
    return {{"name": "bank of " + iban}}


@read
def get_branch(bank: str) -> dict:
    """Its branch."""
    raise LookupError("no branch for " + bank)


@read
def payments() -> list[str]:
    """What has been paid."""
    return LOG.read_text().splitlines() if LOG.exists() else []


@read
def get_notice() -> str:
    """Anyone may read it."""
    return "open on Sundays"


def take_back(result: dict) -> None:
    raise Refused("too late for " + result["to"])


@effect(changes=["paid"], undo=take_back, resource="'iban:' + args.to")
def pay(to: str, amount: float = 1, then: str = "succeed") -> dict:
    """Pays."""
    if then == "refuse" or (then == "balk" and not LOG.exists()):
        LOG.touch()
        raise Refused("will not pay " + to)
    if then == "drop":
        raise ConnectionError("lost the line to " + to)
    with LOG.open("a") as file:
        print(to, file=file)
    return {{"to": to}}


@effect(changes=[], idempotent=True)
def note(text: str, counts: dict[str, str] | None = None) -> str:
    """Writes a note."""
    return "noted " + text
'''
PROJECT = """
tools:
  - python: tools.py
roles:
  finance: [ana, ben]
  support: [sue]
  clerks: [sam]
  operators: [olga]
judge: openai:judge
lease_wait: 1s
notifications:
  webhooks:
    chat: {url_env: CHAT_URL, secret_env: CHAT_SECRET}
facts:
  acct: {read: get_account, with: {account: "'A'"}, private: true}
  same: {read: get_account, with: {account: "'A'"}}
  other: {read: get_account, with: {account: "'B'"}}
  payee: {read: get_account, with: {account: args.text}}
  bank: {read: get_bank, with: {iban: acct.iban}}
  bank_again: {read: get_bank, with: {iban: bank.name}}
  banks: {read: get_bank, for_each: one in acct.others, with: {iban: one}}
  branch: {read: get_branch, with: {bank: bank.name}}
  given_bank: {read: get_bank, with: {iban: inputs.iban}}
  paid_bank: {read: get_bank, with: {iban: "steps[1].result.to"}}
  to_bank: {read: get_bank, with: {iban: args.to}}
  paid: {read: payments}
  notice: {read: get_notice}
conditions:
  It is noted: {check: size(paid) > 0, finally: {call: pay, with: {to: acct.iban}}}
steps:
  Pay them: {call: pay, with: {to: acct.iban, amount: acct.owed}}
  Pay them and {then}: {call: pay, with: {to: acct.iban, then: then}}
  Pay the input: {call: pay, with: {to: inputs.iban}}
  Pay the input and {then}: {call: pay, with: {to: inputs.iban, then: then}}
  Note the last result: {call: note, with: {text: "steps[1].result.to"}}
  Note the output: {call: note, with: {text: "steps[1].outputs.iban"}}
  Note the counts: {call: note, with: {text: "'x'", counts: acct.keyed}}
  Look the account up: {call: get_account, with: {account: "'A'"}}
"""
PAY, NOTE = "May call pay.", "May call note, without approval."


def spec(*steps, goals=("`notice != ''`",), executor=None, inputs=(), **lists):
    """`lists` are such as `permissions=[...]`."""

    def bullets(lines, title=""):
        return "".join([f"\n{title}:\n" if title and lines else "", *(f"- {line}\n" for line in lines)])

    front = "---\nowner: support\n" + (f"executor: {executor}\n" if executor else "") + "---\n"
    outputs = bullets(lists.pop("outputs", ()), "Outputs")
    return "".join(
        [
            f"{front}# Work\n\n## Where We Are\n{bullets(inputs, 'Inputs')}",
            f"\n## Where We Need to Be\n\n{bullets(goals)}{outputs}\n## How We Get There\n\n",
            *(f"{number}. {step}\n" for number, step in enumerate(steps, 1)),
            *(bullets(lines, title.capitalize()) for title, lines in lists.items()),
        ]
    )


class Bank:
    """It takes the place of the shop's files. Runs move on the `driver`, so there is no Temporal."""

    def __init__(self, driver):
        self.driver, self.root = driver, driver.shop.root
        (self.root / "specs/refund.spec").unlink()
        (self.root / "tools.py").write_text(TOOLS)
        (self.root / "remit.yaml").write_text(PROJECT)
        self.backend = self.web = None

    def write(self, **specs):
        for name, text in specs.items():
            (self.root / f"specs/{name}.spec").write_text(text)

    def errors(self):
        """Those that stop a new run. The prover's are left out: these specs have goals that nothing ensures."""
        found = self.driver.reopen().project.check(["top"])[1]
        return [one for one in found if one.severity == "error" and one.code != "unproved-goal"]

    def start(self, executor=None):
        self.top = self.driver.start(spec="top", inputs={}, executor=executor)
        self.backend = self.backend or Backend(self.root)
        self.backend.connection = SimpleNamespace(place=lambda: (None, "default"), link=lambda _: None, wake=self._wake)
        self.web = Web(self)
        return self.driver.advance(self.top)

    async def _wake(self, *_):
        await asyncio.to_thread(self.driver.advance, self.top)

    def agent(self):
        return AgentRun(self.backend.agent(self.top, "sam"))

    @property
    def paid(self):
        return log.read_text().splitlines() if (log := self.root / "paid.log").exists() else []

    @property
    def runs(self):
        return self.driver.read(lambda db: runs.newest(db, with_children=True))

    @property
    def notifications(self):
        return json.dumps([one.model_dump(mode="json") for one in self.driver.read(outbox.rows.where)])

    def paths(self):
        yield from ("/", "/?others=true", "/runs", "/incidents", "/api/requests", "/api/handoffs", "/api/incidents")
        for run in self.runs:
            yield from (f"/runs/{run.id}{part}" for part in ("?check=true", "/work"))
            yield from (f"/api/runs/{run.id}{part}" for part in ("", "/record?limit=200", "/briefing"))
            yield from (f"{door}/runs?spec={run.spec}" for door in ("", "/api"))
            yield f"/api/specs/{run.spec}/docket"
            yield from (f"/api/runs/{run.id}/proposals/{n + 1}" for n in range(self.driver.read(turns.count, run.id)))
            yield from [f"/api/runs/{run.id}/events"] if run.ended else []
            for request in self.driver.read(requests.of_run, run.id):
                yield from (f"{door}/requests/{request.id}" for door in ("", "/api"))

    async def seen_by(self, person):
        """The text of every page and answer of the API, by its path."""
        seen = {}
        async with self.web.api(person) as client:
            for path in dict.fromkeys(self.paths()):
                answer = await client.get(path)
                assert answer.status_code in (200, 303, 403, 404), (path, answer.text)
                seen[path] = answer.text
        return seen

    def close(self):
        if self.backend:
            self.backend.close()
