"""Printing a benchmark's figures."""

import json
from collections.abc import Mapping


def report(figures: Mapping[str, float], *, as_json: bool) -> None:
    width = max(map(len, figures))
    lines = (f"{name:<{width}}  {value:g}" for name, value in figures.items())
    print(json.dumps(figures, indent=2) if as_json else "\n".join(lines))
