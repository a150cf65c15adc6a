"""The figures of docs/limits.md are those of the source. limits.txt names the constants behind each row."""

import re
from importlib import import_module
from pathlib import Path

import pytest

HERE = Path(__file__).parent
PAGE = (HERE.parents[1] / "docs/limits.md").read_text()
ROWS = dict(re.findall(r"^\| (?!What \|)(.+?) \| (.+?) \|", PAGE, re.MULTILINE))
CONSTANTS = dict(line.split(" = ") for line in (HERE / "limits.txt").read_text().splitlines())
UNITS = {"KiB": 2**10, "MiB": 2**20, "MB": 10**6, "minutes": 60, "hours": 3600, "days": 86_400, "years": 365 * 86_400}


def constant(module, path):
    name, _, field = path.partition(".")
    value = getattr(import_module(f"remit.{module}"), name)
    if hasattr(value, "model_fields"):
        return value.model_fields[field].default
    if isinstance(value, dict):
        return value[field]
    return getattr(value, field) if field else value


def test_every_row_has_its_constants():
    assert list(ROWS) == list(CONSTANTS)


@pytest.mark.parametrize("row", CONSTANTS)
def test_a_row_gives_the_figures_of_the_source(row):
    module, paths = CONSTANTS[row].split(":")
    figures = re.findall(r"(\d+(?:,\d{3})*) ?(\w*)", ROWS[row])
    written = [int(digits.replace(",", "")) * UNITS.get(unit, 1) for digits, unit in figures]
    assert written == [constant(module, path) for path in paths.split(",")]
