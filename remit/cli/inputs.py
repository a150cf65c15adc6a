"""Values as a person gives them: `-i`, `--inputs`, `--edit` and `--result`. The contract types them later."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from remit.errors import UsageError

MAX_BYTES = 2_000_000
FORM = 'write one `name: value` to a line, or JSON such as {"name": "value"}'


def gather_inputs(pairs: Sequence[str] | None, file: Path | None) -> dict[str, Any]:
    """A pair overrides the file."""
    given = named_texts(pairs, "input", "-i order_id=A1")
    return given if file is None else _read(file) | given


def named_texts(pairs: Sequence[str] | None, noun: str, example: str) -> dict[str, str]:
    given: dict[str, str] = {}
    for pair in pairs or ():
        name, sign, value = pair.partition("=")
        name = name.strip()
        if not sign or not name:
            raise UsageError(f"the {noun} `{pair[:80]}` is not NAME=VALUE", help=f"write it like {example}")
        if name in given:
            a_list = f"; a list is -i {name}=a,b" if noun == "input" else ""
            raise UsageError(f"the {noun} `{name}` is given twice", help=f"give it once{a_list}")
        given[name] = value
    return given


def edit_texts(pairs: Sequence[str] | None) -> dict[str, str]:
    return named_texts(pairs, "edit", "amount=250")


def parse_result(text: str | None) -> Any:
    from remit.model.base import read_json

    try:
        return None if text is None else read_json(text.encode())
    except ValueError as error:
        raise UsageError(f"the result is not JSON: {error}", help="""write it like '{"id": 17}'""") from None


def text_of(file: Path, to_save: str = "save it as UTF-8") -> str:
    try:
        with file.open("rb") as stream:  # it may be a pipe, which has no size
            data = stream.read(MAX_BYTES + 1)
        if len(data) > MAX_BYTES:
            raise UsageError(f"{file} is larger than {MAX_BYTES:,} bytes", help="split it, or let a fact read the data")
        return data.decode("utf-8-sig")
    except OSError as error:
        raise UsageError(f"can't read the inputs in {file}: {error.strerror}", help="check the path") from None
    except UnicodeDecodeError:
        raise UsageError(f"{file} is not UTF-8 text", help=to_save) from None


def _read(file: Path) -> dict[str, Any]:
    text = text_of(file)
    inputs = _json(text, file) if file.suffix.lower() == ".json" else _yaml(text, file)
    if not isinstance(inputs, dict | None):
        raise UsageError(f"{file} does not give inputs by name", help=FORM)
    return inputs or {}


def _json(text: str, file: Path) -> Any:
    from remit.model.base import read_json

    try:
        return read_json(text.encode())
    except ValueError as error:
        raise UsageError(f"{file} can't be read as JSON: {error}", help=FORM) from None


def _yaml(text: str, file: Path) -> Any:
    """Scalars stay text, so that `no` and `007` reach a text input as they were written."""
    from remit.language.mistakes import Place, Report
    from remit.language.strict_yaml import read_yaml

    report, inputs = Report(), None
    with report.at(Place(str(file), 1)):
        inputs = read_yaml(text, str(file), report).data()
    for found in report.diagnostics:
        raise UsageError(f"{file}:{found.line}: {found.message}", help=found.help)
    return inputs
