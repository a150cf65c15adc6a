"""A scripted executor's file: JSON Lines, one proposal to a line."""

from pathlib import Path

from remit.errors import UsageError
from remit.expressions.values import UNFIT_TEXT
from remit.model.base import read_json
from remit.model.decisions import Abstain, Ask, Call, Done, Proposal

MAX_BYTES = 20_000_000
FORMS = 'each line is one of {"call": "tool", "args": {...}}, {"ask": "..."}, {"abstain": "..."} and {"done": "..."}'
SAYINGS: dict[str, type[Ask | Abstain | Done]] = {"ask": Ask, "abstain": Abstain, "done": Done}
EXTRAS = (("call", "args"), ("done", "results"), ("done", "sources"))


def read_script(path: Path | str) -> tuple[Proposal, ...]:
    """The proposals as they are written. A call's arguments are the gate's to judge, however wrong they are."""
    path = Path(path)
    try:
        if path.stat().st_size > MAX_BYTES:
            raise UsageError(f"{path} is larger than {MAX_BYTES:,} bytes", help="split the script")
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UsageError(f"can't read the script {path}: {error.strerror}", help=FORMS) from None
    except UnicodeDecodeError:
        raise UsageError(f"{path} is not UTF-8 text", help="save it as UTF-8") from None
    proposals = []
    for number, line in enumerate(text.split("\n"), 1):  # not splitlines, which also splits at U+2028 inside text
        try:
            if line.strip():
                proposals.append(_proposal(line))
        except ValueError as error:
            raise UsageError(f"{path}:{number}: {error}", help=FORMS) from None
    return tuple(proposals)


def _proposal(line: str) -> Proposal:
    try:
        entry = read_json(line.encode())
    except ValueError as error:
        raise ValueError(f"not JSON: {error}".replace(" at line 1 column", ", at column")) from None
    kinds = [key for key in entry if key == "call" or key in SAYINGS] if isinstance(entry, dict) else []
    if len(kinds) != 1:
        raise ValueError("a line needs exactly one of `call`, `ask`, `abstain` and `done`")
    kind, text = kinds[0], entry[kinds[0]]
    for key in entry:
        if key != kind and (kind, key) not in EXTRAS:
            raise ValueError(f"`{key}` does not belong with `{kind}`")
    if not isinstance(text, str) or UNFIT_TEXT.search(text):
        raise ValueError(f"`{kind}` must be text")
    if kind == "done":
        return Done(text=text, results=entry.get("results", {}), sources=entry.get("sources"))
    return Call(tool=text, args=entry.get("args", {})) if kind == "call" else SAYINGS[kind](text=text)
