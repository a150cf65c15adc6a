"""The examples of docs/guarding.md, docs/sessions.md and the README, as they are written."""

import ast
import os
import re
import shutil
import subprocess
import sys
from functools import partial
from importlib import import_module
from pathlib import Path

import pytest
from agents import Runner
from langgraph.checkpoint.memory import InMemorySaver

import remit.testing
from remit.client.backend import backend_of
from remit.service import tokens
from remit.worker import working
from tests.support.web import serving

ROOT = Path(__file__).parents[2]
BLOCK = re.compile(r"(?:`([\w.]+)`[^`]*)?\n```(\w+)\n(.*?)```", re.DOTALL)
SESSIONS = (ROOT / "docs/sessions.md").read_text()
SNIPPETS = [
    code
    for page in (SESSIONS, (ROOT / "README.md").read_text())
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL)
]
MODULES = {"langchain": "langgraph_agent", "openai_agents": "openai_agent"}


def test_the_four_steps_take_an_agent_from_unguarded_to_enforced(tmp_path):
    """On the embedded server, with nothing running beforehand."""
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    shell = partial(subprocess.run, shell=True, cwd=tmp_path, env=environment, capture_output=True, text=True)
    commands = 0
    try:
        for file, kind, text in BLOCK.findall((ROOT / "docs/guarding.md").read_text()):
            if kind != "console":
                (tmp_path / file).write_text(text)
            for command, shown in re.findall(r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", text * (kind == "console"), re.MULTILINE):
                done, commands = shell(command), commands + 1
                assert (done.returncode, done.stderr) == (0, ""), command
                assert re.match(".*".join(map(re.escape, shown.split("..."))), done.stdout, re.DOTALL), done.stdout
        assert commands == 9 and shell("remit audit verify").returncode == 0
    finally:
        shell("remit down")


@pytest.mark.parametrize("code", SNIPPETS, ids=range(len(SNIPPETS)))
async def test_each_example_in_python_runs(code, tmp_path, temporal, monkeypatch):
    root = Path(shutil.copytree(ROOT / "specs/support", tmp_path / "support", ignore=shutil.ignore_patterns("data")))
    module = next((module for name, module in MODULES.items() if name in code), "pydantic_agent")
    (root / "remit.yaml").write_text((root / "remit.yaml").read_text().replace("pydantic_agent:", f"{module}:"))
    monkeypatch.chdir(root)
    monkeypatch.setattr(sys, "path", [str(root), *sys.path])
    for name in ("shop", "chat", module):
        monkeypatch.setitem(sys.modules, name, None)  # so that it is forgotten afterwards
        del sys.modules[name]
    names = {**vars(import_module(module)), "Client": remit.Client, "remit": remit, "partial": partial}
    names |= {"Runner": Runner, "InMemorySaver": InMemorySaver}

    async with (
        remit.Client(".") as client,
        working(client),
        serving(backend_of(client)) as (url,),
        client.session("support", {"customer": "c1"}, by="sam") as session,
    ):
        token = tokens.for_agent(backend_of(client).operator("test", "sam"), session.run, url).token
        names |= {"client": client, "session": session, "url": url, "token": token}
        await eval(compile(code, "example", "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT), names)
    assert "assert" in code or names["Shop"]().refunds() == [("A1", 30)]


def test_the_example_of_remit_yaml_is_the_example_projects():
    shown = re.search(r"```yaml\ntools:\n(.*?)```", SESSIONS, re.DOTALL)[1]
    assert re.sub(" +#.*", "", shown) in (ROOT / "specs/support/remit.yaml").read_text()
