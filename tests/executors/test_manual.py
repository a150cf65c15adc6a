import re
from pathlib import Path

from remit.executors import transcript
from remit.executors.model import ModelExecutor
from remit.executors.script import read_script
from remit.model.settings import ModelSettings
from remit.project import Project

PAGE = (Path(__file__).parents[2] / "docs" / "executors.md").read_text()


def test_the_script_in_the_manual_is_one(tmp_path):
    (tmp_path / "script.jsonl").write_text(re.search(r"```jsonl\n(.*?)```", PAGE, re.DOTALL)[1])
    assert [proposal.kind for proposal in read_script(tmp_path / "script.jsonl")] == ["call", "ask", "done"]


def test_each_model_in_the_manual_needs_only_its_variable(monkeypatch):
    rows = dict(re.findall(r"\| `model:(\S+)` \| `(\w+)` \|", PAGE))
    assert len(rows) == 3
    for name, variable in rows.items():
        for other in rows.values():
            monkeypatch.delenv(other, raising=False)
        monkeypatch.setenv(variable, "http://127.0.0.1:8000/v1")
        ModelExecutor(name).check()


def test_the_manual_states_the_real_limits():
    for limit in (transcript.LONGEST_VALUE, transcript.TURNS_BUDGET, transcript.SECTION_BUDGET):
        assert f"| {limit:,} " in PAGE
    assert f"| {ModelSettings().timeout / 60:.0f} minutes |" in PAGE


def test_the_settings_in_the_manual_are_read(tmp_path):
    (tmp_path / "remit.yaml").write_text(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    wanted = ModelSettings(timeout=1200, max_output_tokens=400, temperature=0)
    assert Project(tmp_path).settings.models == {"openai:qwen3": wanted}
