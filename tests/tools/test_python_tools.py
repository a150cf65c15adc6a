import asyncio
import subprocess
import sys
import threading
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import Enum

import pytest
from pydantic import BaseModel

from remit import Refused, effect, read
from remit.gate import normalise
from remit.model.tools import Recovery
from remit.tools import Toolbox, ToolError
from remit.tools.config import ToolSource
from remit.tools.python import tools_of
from remit.tools.sources import load_tools


class Speed(Enum):
    SLOW = "slow"
    FAST = "fast"


@dataclass
class Parcel:
    weight: Decimal
    due: date


class Address(BaseModel):
    title: str


def tool(function):
    return tools_of([function])[0]


def test_the_signature_is_the_schema_and_the_function_gets_its_types():
    got = []

    @effect(sensitive=["to"])
    def ship(parcel: Parcel, to: "Address", model_config: Speed = Speed.SLOW, *, operation_id: str) -> Parcel:
        """Send it."""
        got.extend([parcel, to, model_config, operation_id])
        return parcel

    spec = tool(ship).spec
    assert (spec.description, spec.sensitive, spec.parameters["required"]) == ("Send it.", ("to",), ["parcel", "to"])
    properties = spec.parameters["properties"]
    assert list(properties) == ["parcel", "to", "model_config"]
    assert properties["model_config"]["default"] == "slow"
    assert properties["to"]["properties"] == {"title": {"type": "string"}}
    assert spec.parameters["additionalProperties"] is properties["to"]["additionalProperties"] is False
    assert properties["parcel"]["properties"]["weight"] == spec.returns["properties"]["weight"] == {"type": "number"}

    parcel = {"weight": 0.1, "due": "2027-01-02"}
    assert tool(ship).send({"parcel": parcel, "to": {"title": "Dr"}, "model_config": "fast"}, "op").result() == parcel
    assert got == [Parcel(Decimal("0.1"), date(2027, 1, 2)), Address(title="Dr"), Speed.FAST, "op"]
    assert ship(1, 2, operation_id="direct") == 1


def test_arguments_that_do_not_convert_are_refused_without_a_call_or_their_values():
    @effect
    def book(day: date):
        raise AssertionError("called")

    error = tool(book).send({"day": "my-secret"}, "op").exception()
    assert isinstance(error, Refused)
    assert "day" in str(error)
    assert "my-secret" not in str(error)


def test_lookup_and_undo_get_what_they_name_and_a_declared_undo_is_no_tool():
    @effect(idempotent=True, settle=3, lookup=lambda operation_id, result: [operation_id, result])
    async def recall(parcel: Parcel, args, operation_id):
        return [parcel.due.year, args, operation_id]

    @effect(undo=recall, lookup=lambda key, args: [key, args], timeout=7)
    def ship(n: int): ...

    [shipping] = tools_of([recall, ship])
    receipt = {"weight": 1, "due": "2027-01-02"}
    assert shipping.spec.undo == Recovery(timeout=7, idempotent=True, lookup=True, settle=3)
    assert shipping.lookup({"n": 1}, "op").result() == ["op", {"n": 1}]
    assert shipping.undoer.send({"n": 1}, "undo-op", receipt).result() == [2027, {"n": 1}, "undo-op"]
    assert shipping.undoer.lookup({"n": 1}, "undo-op", receipt).result() == ["undo-op", receipt]


def test_a_plain_undo_inherits_only_the_timeout():
    @effect(undo=lambda receipt: None, idempotent=True, settle=1, timeout=7)
    def ship(): ...

    assert tool(ship).spec.undo == Recovery(timeout=7)


@pytest.mark.parametrize("answer", [False, [], ""])
def test_a_lookups_ambiguous_answer_is_neither_found_nor_absent(answer):
    @effect(lookup=lambda operation_id: answer)
    def ship(): ...

    assert isinstance(tool(ship).lookup({}, "op").exception(), ValueError)


def test_a_result_with_no_json_form_is_a_receipt_but_never_a_fact():
    @effect
    def act():
        return {"id": 1, "handle": Ellipsis}

    @read
    def look():
        return Ellipsis

    assert tool(act).send({}, "op").result() == {"id": 1, "handle": "Ellipsis"}
    with pytest.raises(ValueError, match="no JSON form"):
        Toolbox([tool(look)]).read("look", {})


def test_a_plain_wrapper_around_an_async_function_is_awaited():
    @effect
    def act():
        return asyncio.sleep(0, "done")

    assert tool(act).send({}, "op").result() == "done"


def test_a_tools_exit_ends_only_its_own_call():
    @effect
    def leave():
        sys.exit(1)

    @effect
    async def leave_later():
        sys.exit(1)

    for each in tools_of([leave, leave_later]) * 2:
        assert isinstance(each.send({}, "op").exception(), RuntimeError)


def test_hung_calls_block_no_other_and_still_end_with_their_result():
    release = threading.Event()

    @read(timeout=0.01)
    def hang():
        return release.wait()

    @read
    def thread():
        return threading.get_ident()

    tools = Toolbox(tools_of([hang, thread]))
    hung = [tools.get("hang").send({}, "") for _ in range(50)]
    with pytest.raises(TimeoutError, match="`hang` did not answer"):
        tools.read("hang", {})
    assert len({tools.read("thread", {}) for _ in range(200)}) < 50
    assert not hung[0].cancel()
    release.set()
    assert all(future.result() for future in hung)


def test_an_effect_cannot_be_called_as_a_read():
    @effect
    def act(): ...

    with pytest.raises(LookupError):
        Toolbox([tool(act)]).read("act", {})


def test_decorators_are_light_and_a_hung_tool_does_not_block_exit():
    program = """
import sys, threading
from remit import read
assert 'pydantic' not in sys.modules
import remit.tools.sources
assert not {'mcp', 'httpx'} & set(sys.modules)
@read
def hang(): threading.Event().wait()
remit.tools.sources.tools_of([hang])[0].send({}, '')
"""
    subprocess.run([sys.executable, "-c", program], check=True, timeout=60)


def load(folder, *names):
    return load_tools([ToolSource(python=name) for name in names], folder)


@pytest.mark.parametrize(
    ("text", "line", "said"),
    [
        ("def f(:\n", 2, "not valid Python"),
        ("x = 1\n1 / 0\n", 3, "ZeroDivisionError"),
        ("import sys\nsys.exit(0)\n", 3, "__main__"),
        ("import no_such_module\n", 2, "install `no_such_module`"),
        ("@read\ndef f(): ...\n@effect\ndef f(): ...\n", 5, "defined twice"),
        ("@effect(idempotant=True)\ndef f(): ...\n", 2, "idempotant"),
        ("@read(5)\ndef f(): ...\n", 2, "keyword arguments only"),
        ("@read\n@effect\ndef f(): ...\n", 2, "not two"),
        ("@effect(changes='order')\ndef f(): ...\n", 2, 'changes=["order"]'),
        ("@effect(timeout=0)\ndef f(): ...\n", 2, "timeout"),
        ("@effect(undo='g')\ndef f(): ...\n", 2, "not a function"),
        ("@effect(sensitive=['crad'])\ndef f(card): ...\n", 2, "did you mean `card`"),
        ("@effect(changes=[], predicts={'a': '1'})\ndef f(): ...\n", 2, "not in its `changes`"),
        ("@effect(undo=lambda result, extra: 1)\ndef f(): ...\n", 2, "for `extra`"),
        ("@effect\ndef f(**anything): ...\n", 2, "by name"),
        ("@effect\ndef f(): yield\n", 2, "yields"),
        ("@effect\ndef f(x: 'Missing'): ...\n", 2, "can't be resolved"),
        ("class C: ...\n@effect\ndef f(x: C): ...\n", 3, "can't be given as JSON"),
    ],
)
def test_a_broken_module_is_explained_at_its_line(tmp_path, text, line, said):
    (tmp_path / "tools.py").write_text(f"from remit import effect, read\n{text}")
    with pytest.raises(ToolError) as caught:
        load(tmp_path, "tools.py")
    assert (caught.value.file, caught.value.line) == (str(tmp_path / "tools.py"), line)
    assert said in f"{caught.value.message} {caught.value.help}"


def test_a_name_in_two_files_or_a_missing_file_names_its_entry(tmp_path):
    for name in ("a.py", "b.py"):
        (tmp_path / name).write_text("from remit import read\n@read\ndef f(): ...\n")
    for second, said in (("b.py", "two tools are named `f`"), ("c.py", "no file `c.py`"), ("no.such", "No module")):
        with pytest.raises(ToolError, match=said) as caught:
            load(tmp_path, "a.py", second)
        assert caught.value.index == 1


def test_two_projects_with_the_same_file_names_live_in_one_process(tmp_path):
    boxes = []
    for name in ("north", "south"):
        folder = tmp_path / name
        folder.mkdir()
        (folder / "helpers.py").write_text(f"NAME = {name!r}")
        text = "import helpers\r\nfrom remit import read\r\n@read\r\ndef who(): return helpers.NAME\r\n"
        (folder / "tools.py").write_text(text, encoding="utf-8-sig")
        boxes.append(load(folder, "tools.py"))
    assert [box.read("who", {}) for box in boxes] == ["north", "south"]


def test_a_result_that_reports_a_failure_is_not_committed_unless_the_effect_says_otherwise():
    @effect(lookup=lambda _: {"ok": False})
    def post() -> dict:
        return {"ok": False, "error": "no_channel"}

    @effect(committed_when="answer.imported > 0")
    def load(count: int) -> dict:
        return {"imported": count, "errors": ["row 3"]}

    posting, loading = tools_of([post, load])
    failures = [posting.send({}, "op"), posting.lookup({}, "op"), loading.send({"count": 0}, "op")]
    assert all("does not say that it happened" in str(call.exception()) for call in failures)
    assert loading.send({"count": 2}, "op").result()["imported"] == 2


def test_a_call_shows_the_functions_own_defaults_and_leaves_a_models_fields_unset():
    class Changes(BaseModel):
        name: str = ""
        private: bool = False

    @effect
    def edit(changes: Changes, notify: bool = True) -> dict:
        return changes.model_dump(exclude_unset=True)

    [tool] = tools_of([edit])
    args = normalise(tool.spec, {"changes": {"name": "x"}})
    assert (args, tool.send(args, "op").result()) == ({"changes": {"name": "x"}, "notify": True}, {"name": "x"})
