"""The checks of `remit doctor`. None makes or upgrades a ledger, makes a key, or starts a server or a worker."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import Literal

from temporalio.api.workflowservice.v1 import DescribeNamespaceRequest
from temporalio.client import Client as TemporalClient
from temporalio.service import RPCError

from remit.client import search_attributes
from remit.client.connection import Connection
from remit.embedded import EmbeddedServer
from remit.errors import InvalidProject, Refused, RemitError
from remit.ledger import Ledger, leases, meta, operations, requests, runs, schema
from remit.ledger.database import LedgerNotReady
from remit.ledger.signing import NOTED_KEY
from remit.model.contract import Contract
from remit.model.moves import SEARCH_ATTRIBUTES
from remit.project import Project
from remit.runtime.core.dependencies import named_model, task_queue_of
from remit.runtime.handlers.leasing import shown
from remit.state import STATE_FOLDER
from remit.tools.secrets import scrub
from remit.worker.mail_login import MailLogin

Status = Literal["ok", "warning", "failed", "skipped"]
CHECKS = (
    *("project", "tools", "specs", "model keys", "mail"),
    *("ledger", "signing key", "unknown outcomes", "leases"),
    *("temporal", "search attributes", "worker"),
)
PATIENCE = timedelta(seconds=5)
OVERDUE = 15 * 60  # seconds; an effect that nobody has been asked about may simply be under way until then
MOST_EXAMINED = 1000
MOST_NAMED = 5


@dataclass(frozen=True)
class Finding:
    check: str
    status: Status
    detail: str
    fix: str | None = None


async def examine(folder: Path) -> list[Finding]:
    """One finding for each check. A check that needs something broken or absent is skipped."""
    checks = _Checks()
    with ExitStack() as stack:
        with checks.checking("project"):
            root = Project.root_of(folder)
        if "project" not in checks.found:
            checks.project(root, stack)
            ledger = checks.ledger(root / STATE_FOLDER, stack)
            await checks.temporal(root / STATE_FOLDER, ledger)
    return [checks.found.get(name) or Finding(name, "skipped", "it needs a check above") for name in CHECKS]


class _Checks:
    def __init__(self) -> None:
        self.found: dict[str, Finding] = {}

    def say(self, check: str, status: Status, detail: str, fix: str | None = None) -> None:
        self.found[check] = Finding(check, status, scrub(detail), fix)

    @contextmanager
    def checking(self, check: str) -> Iterator[None]:
        try:
            yield
        except InvalidProject as error:
            first, *others = error.diagnostics
            detail = f"{first.file}:{first.line}: error[{first.code}]: {first.message}"
            detail += f" (and {len(others):,} more, which `remit check` shows)" if others else ""
            self.say(check, "failed", detail, first.help or "`remit check` shows every mistake")
        except RemitError as error:
            self.say(check, "failed", error.message, error.help or "put that right, then run `remit doctor` again")
        except RPCError as error:
            fix = "check TEMPORAL_NAMESPACE, and that the credentials may use it"
            self.say(check, "failed", f"Temporal refused: {error.message}", fix)

    def project(self, root: Path, stack: ExitStack) -> None:
        with self.checking("project"):
            project = Project.find(root)
            stack.callback(project.close)
            self.say("project", "ok", str(root))
            self._mail(project)
            with self.checking("tools"):
                self.say("tools", "ok", f"{len(project.tools.specs):,} loaded")
                if unset := [f"{name} ({place})" for place, name in project.unset_variables()]:
                    fix = "set them here, and wherever workers run; until then those tools can't be called"
                    self.say("tools", "failed", f"not set in the environment: {_some(unset)}", fix)
                self._models(project, self._specs(project))

    def _specs(self, project: Project) -> list[Contract]:
        contracts, diagnostics = project.check()
        with self.checking("specs"):
            if errors := [found for found in diagnostics if found.severity == "error"]:
                raise InvalidProject(errors)
            self.say("specs", "ok", f"{len(contracts):,} compiled and proved")
        return contracts

    def _mail(self, project: Project) -> None:
        """No token is fetched: that could spend a refresh token that a worker on another machine needs."""
        server = project.settings.notifications and project.settings.notifications.email
        if not server:
            self.say("mail", "ok", "none is sent")
            return
        try:
            user = MailLogin(server, project.state_dir).user()
        except Refused as error:
            self.say("mail", "warning", str(error), "put that right where workers run; until then no mail is sent")
        else:
            way = "an OAuth token" if server.oauth else "a password"
            self.say("mail", "ok", f"{server.host}, {f'as {user} with {way}' if user else 'without signing in'}")

    def _models(self, project: Project, contracts: Sequence[Contract]) -> None:
        names = {one.executor.model for one in contracts if one.executor and one.executor.model}
        names |= {project.settings.judge} if project.settings.judge else set()
        with self.checking("model keys"):
            for name in sorted(names):
                named_model(name).check()
            self.say("model keys", "ok", f"set for {_some(sorted(names))}" if names else "no spec names a model")

    def ledger(self, state_dir: Path, stack: ExitStack) -> Ledger | None:
        with self.checking("ledger"):
            try:
                ledger = Ledger(state_dir, as_found=True)
            except LedgerNotReady as error:
                self.say("ledger", "warning", error.message, error.help)
                return None
            stack.callback(ledger.close)
            self.say("ledger", "ok", f"{ledger.place}, at schema {schema.REVISIONS[-1]}")
            self._key(ledger)
            self._unknown_outcomes(ledger)
            self._leases(ledger)
            return ledger
        return None

    def _key(self, ledger: Ledger) -> None:
        path = ledger.signer.path
        with self.checking("signing key"), ledger.reading() as db:
            if meta.get(db, NOTED_KEY) is None:
                self.say("signing key", "ok", f"nothing is signed yet; the first entry will use {path}")
                return
            ledger.signer.prepare(db)
            if path.stat().st_mode & 0o007:
                self.say("signing key", "warning", f"{path} is open to every account", f"chmod o= {path}")
            else:
                self.say("signing key", "ok", f"{path} is this ledger's")

    def _unknown_outcomes(self, ledger: Ledger) -> None:
        stuck, overdue = [], time.time() - OVERDUE
        with ledger.reading() as db:
            for operation in operations.in_doubt(db, sent_after=0, limit=MOST_EXAMINED):
                request = requests.open_about(db, operation.id)
                if request or (operation.sent_at or 0) < overdue:
                    stuck.append(f"{operation.tool} in {operation.run_id} ({request.id if request else 'not asked'})")
        if stuck:
            fix = (
                "look at the real system, then `remit resolve REQUEST --as NAME` with --happened or --did-not-happen; "
                "a worker must be running for the request to be made"
            )
            self.say("unknown outcomes", "warning", _some(stuck), fix)
        else:
            self.say("unknown outcomes", "ok", "none")

    def _leases(self, ledger: Ledger) -> None:
        stranded, overdue = [], time.time() - OVERDUE
        with ledger.reading() as db:
            for lease in leases.held(db)[:MOST_EXAMINED]:
                run = runs.get(db, lease.run_id)
                if run is None or run.ended or lease.taken_at < overdue:
                    stranded.append(f"{shown(lease.resource)} is held by {lease.run_id}")
        if stranded:
            fix = "only a known outcome frees a lease: keep a worker running, and resolve what `remit show RUN` asks"
            self.say("leases", "warning", _some(stranded), fix)
        else:
            self.say("leases", "ok", "none is stranded")

    async def temporal(self, state_dir: Path, ledger: Ledger | None) -> None:
        connection = Connection(state_dir)
        if connection.is_embedded and not EmbeddedServer(state_dir).running():
            fix = "`remit up` or `remit run` starts it; for another server, set TEMPORAL_ADDRESS"
            self.say("temporal", "warning", "the embedded server is not running", fix)
            return
        with self.checking("temporal"):
            temporal = await connection.temporal()
            asked = DescribeNamespaceRequest(namespace=temporal.namespace)
            await temporal.workflow_service.describe_namespace(asked, timeout=PATIENCE)
            self.say("temporal", "ok", f"{temporal.service_client.config.target_host}, namespace {temporal.namespace}")
            await self._search_attributes(temporal)
            if ledger is not None:
                await self._worker(connection, task_queue_of(ledger))

    async def _search_attributes(self, temporal: TemporalClient) -> None:
        try:
            missing = await search_attributes.missing(temporal)
        except RPCError as error:
            fix = "runs work without them; to have them, let these credentials list the namespace's workflows"
            self.say("search attributes", "warning", f"they can't be tried: {error.message}", fix)
            return
        if missing:
            fix = f"a worker registers them where it may; otherwise, {search_attributes.how_to_add(temporal, missing)}"
            self.say("search attributes", "warning", f"{_some(missing)}: not registered as Keyword", fix)
        else:
            self.say("search attributes", "ok", _some(SEARCH_ATTRIBUTES))

    async def _worker(self, connection: Connection, queue: str) -> None:
        with self.checking("worker"):
            if await connection.is_polled(queue):
                self.say("worker", "ok", f"one has lately polled {queue}")
            else:
                fix = "start `remit worker`, with the same REMIT_DATABASE_URL and TEMPORAL_* variables"
                self.say("worker", "warning" if connection.is_embedded else "failed", f"none is polling {queue}", fix)


def _some(items: Sequence[str]) -> str:
    return ", ".join(items[:MOST_NAMED]) + (f" and {len(items) - MOST_NAMED:,} more" if items[MOST_NAMED:] else "")
