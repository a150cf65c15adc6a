"""The examples in the tutorial, the Python page and the commands page."""

import asyncio
import re
import runpy
import shlex
import subprocess
from pathlib import Path

import typer

from remit import Client
from remit.cli.app import build
from remit.cli.worker import long_lived_worker
from remit.client.backend import backend_of
from remit.project.starter import write_starter
from tests.support.command_line import call

DOCS = Path(__file__).parents[2] / "docs"


def blocks(page):
    return re.findall(r"```(\w+)\n(.*?)```", (DOCS / page).read_text(), re.DOTALL)


def printed_by(command, folder):
    program, *arguments = shlex.split(command)
    if program != "remit":
        return subprocess.check_output(command, shell=True, cwd=folder, text=True)
    if "REQUEST" in arguments:
        arguments[arguments.index("REQUEST")] = call(folder, "inbox", "--json").json[0]["id"]
    return call(folder, *arguments).out


def test_the_tutorial_prints_what_it_says(tmp_path, embedded):
    spec = tmp_path / "specs/welcome.spec"
    files = iter([spec.with_stem("welcome-all"), spec])
    for kind, text in blocks("tutorial.md"):
        if kind == "markdown":
            next(files).write_text(text)
            continue
        if kind == "diff":
            old, new = (line[1:] for line in text.splitlines())
            spec.write_text(spec.read_text().replace(old, new))
            continue
        for step in text.split("$ ")[1:]:
            command, *expected = step.splitlines()
            printed = printed_by(command, tmp_path)
            assert set(expected) <= set(printed.splitlines()), f"{command}\n{printed}"
    assert sorted(letter.stem for letter in (tmp_path / "letters").iterdir()) == ["Ada", "Cy", "Di", "Ed"]


async def test_the_python_examples_run(tmp_path, temporal, monkeypatch):
    write_starter(tmp_path)
    monkeypatch.chdir(tmp_path)

    async def run(example):
        (tmp_path / "example.py").write_text(blocks("python.md")[example][1])
        await asyncio.to_thread(runpy.run_path, "example.py")

    await run(0)
    async with Client() as client, long_lived_worker(backend_of(client)):
        monkeypatch.setenv("QUEUE", backend_of(client).deps.task_queue)
        await run(1)
        assert [run.principal for run in await client.runs()] == ["temporal", "olive"]


def test_every_documented_command_and_flag_exists():
    usages = re.findall(r"`remit ([a-z][^`]*)`", (DOCS / "commands.md").read_text())
    assert len(usages) > 15
    for usage in usages:
        command, words = typer.main.get_command(build()), usage.split()
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        assert set(re.findall(r"--[a-z-]+", usage)) <= {flag for each in command.params for flag in each.opts}, usage
