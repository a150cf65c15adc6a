import pytest

from remit.errors import UsageError
from remit.executors.script import read_script
from remit.model.decisions import Abstain, Ask, Call, Done


def test_a_script_saved_on_windows_reads_in_order(tmp_path):
    lines = [
        '{"call": "a", "args": [1]}',
        "",
        '{"call": "b"}',
        '{"ask": "x\u2028"}',
        '{"abstain": "y"}',
        '{"done": ""}',
    ]
    (tmp_path / "s").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    expected = Call(tool="a", args=[1]), Call(tool="b"), Ask(text="x\u2028"), Abstain(text="y"), Done()
    assert read_script(tmp_path / "s") == expected


@pytest.mark.parametrize(
    "line",
    ["{", "[]", "{}", '{"call": 1}', '{"call": "a", "arg": {}}', '{"ask": "a", "done": ""}', "[" * 100_000,
     '{"call": "a", "args": {"n": 1, "n": 2}}', '{"call": "a", "args": {"n": NaN}}'],
    ids=lambda line: line[:30],
)  # fmt: skip
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "s").write_text('{"done": ""}\n' + line)
    with pytest.raises(UsageError, match="s:2: "):
        read_script(tmp_path / "s")


def test_an_unreadable_file_is_a_usage_error(tmp_path):
    (tmp_path / "wide").write_text('{"done": ""}', encoding="utf-16")
    for path in (tmp_path / "wide", tmp_path / "absent", tmp_path):
        with pytest.raises(UsageError, match=path.name):
            read_script(path)
