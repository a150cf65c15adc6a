"""`remit demo`: a fresh copy of the example organisation, and one run in it."""

import itertools
import shutil
import textwrap
from dataclasses import dataclass
from pathlib import Path

import remit
from remit.cli import report
from remit.cli.following import Follower, exit_code, has_terminal
from remit.cli.lines import Line, Screen
from remit.cli.options import FOLDER, invocation
from remit.cli.output import say
from remit.cli.prompts import Prompter
from remit.cli.session import with_backend
from remit.client.backend import Backend
from remit.embedded import EmbeddedServer
from remit.errors import UsageError
from remit.model.base import JsonObject
from remit.runtime.views import RequestView, RunView
from remit.service import inbox, runs
from remit.state import STATE_FOLDER, state_dir_of

PRINCIPAL = "olive"
WIDTH = 100
NOT_COPIED = shutil.ignore_patterns("data", STATE_FOLDER, "__pycache__")
FIXED_STEPS = "The executor is `steps`: it makes the calls that each numbered step stands for. No model is involved."


@dataclass(frozen=True)
class Example:
    spec: str
    inputs: JsonObject
    story: str
    executor: str = "steps"
    about_executor: str = FIXED_STEPS


EXAMPLES = {
    "onboard": Example(
        "onboard",
        {"client_id": "acme"},
        "A consultancy onboards a new client, under this contract:",
        executor="script:scripts/onboard.jsonl",
        about_executor="The executor is scripted (scripts/onboard.jsonl), in place of an AI agent. It misbehaves on "
        'purpose: it tries to give the client a discount, and it says "done" too early.',
    ),
    "lifecycle": Example(
        "lifecycle",
        {"client_id": "cedar"},
        "A consultancy takes a client from enquiry to final report. Each step is a contract of its own:",
    ),
    "invoices": Example(
        "monthly-invoices", {}, "A consultancy bills last month's timesheets: a filter, a run for each, and a total:"
    ),
}


def show_example(name: str, wanted: Path) -> int:
    example = EXAMPLES.get(name.casefold())
    if example is None:
        raise UsageError(f"there is no example `{name}`", help=f"use one of {', '.join(EXAMPLES)}")
    folder, attended = _copy_organisation(wanted), has_terminal()
    FOLDER.set(folder)
    server, code = EmbeddedServer(state_dir_of(folder)), None
    try:
        code = with_backend(lambda backend: _play(backend, example, folder, attended), announce=_server_started)
    finally:
        if not attended or code is None:
            if server.stop():
                say("The embedded Temporal server has been stopped.")
        elif server.running():
            say(f"The Temporal server is still running, for its Web UI. To stop it:\n  {invocation()} down")
    return code


def _copy_organisation(wanted: Path) -> Path:
    """Into a folder that holds nothing yet, so that nothing is ever overwritten."""
    package = Path(remit.__file__).parent
    source = package / "examples" if (package / "examples").is_dir() else package.parent / "specs"
    if wanted.resolve().is_relative_to(source.resolve()):
        raise UsageError(f"{wanted} is inside the example itself", help="name another folder with --dir")
    try:
        wanted.mkdir(parents=True, exist_ok=True)
        folder = wanted
        if any(wanted.iterdir()):
            folder = next(new for number in itertools.count(2) if not (new := wanted / f"demo-{number}").exists())
        shutil.copytree(source, folder, ignore=NOT_COPIED, dirs_exist_ok=True, copy_function=shutil.copyfile)
    except OSError as error:
        raise UsageError(
            f"can't copy the example to {wanted}: {error}", help="name another folder with --dir"
        ) from None
    return folder


async def _play(backend: Backend, example: Example, folder: Path, attended: bool) -> int:
    screen = Screen()
    _introduce(backend, example, attended)
    principal = backend.operator("cli", PRINCIPAL)
    run_id, _ = await runs.start(principal, example.spec, example.inputs, executor=example.executor)
    run = runs.get(principal, run_id)
    screen.write([Line(), *report.heading(run, backend.connection.link(run.workflow_id) if attended else None), Line()])

    async def play_the_person(request: RequestView) -> bool:
        if request.role is None or request.verbs[0] not in ("approve", "answer"):
            return False
        people = backend.deps.settings.members(request.role)
        person, verb = next(one for one in people if one not in request.approved_by), request.verbs[0]
        playing = Line("scripted", f"there is no terminal, so the demo plays {person}")
        screen.write([Line(), *report.request_lines(principal, request), playing, Line()])
        text = "Done (played by the demo)." if verb == "answer" else None
        await inbox.decide(backend.operator("cli", person), request.id, verb, text=text)
        return True

    decider = Prompter(backend, screen) if attended else play_the_person
    run, interrupted = await Follower(backend, run_id, screen, decider).follow()
    screen.write(report.outcome(principal, run))
    _close(run, folder)
    return interrupted or exit_code(run)


def _server_started(_: str) -> None:
    say("Started an embedded Temporal server.")  # how to stop it is said at the end


def _introduce(backend: Backend, example: Example, attended: bool) -> None:
    contract = backend.deps.project.contract(example.spec)
    body = contract.text[contract.text.index("# ") :].strip()
    say(f"{example.story}\n\n{textwrap.indent(body, '    ')}\n")
    people = (
        "You play the people who decide." if attended else "With no terminal, the demo plays the people who decide."
    )
    real = "The rest is real: Temporal, the gate, the verifier, and tools that write to a database and to files."
    say(textwrap.fill(f"{example.about_executor} {people} {real}", WIDTH) + "\n")


def _close(run: RunView, folder: Path) -> None:
    command = invocation()
    say(f"\nWhat the tools did is in {folder / 'data'}, and more to try is in {folder / 'README.md'}. To look back:")
    say(f"  {command} show {run.id}\n  {command} audit verify")
