"""The project that `remit init` writes."""

from pathlib import Path

from remit.errors import UsageError
from remit.state import STATE_FOLDER, add_lines

CONFIGURATION = """\
tools:
  - python: tools.py

# What Remit reads for itself, to decide and to verify. Values under `with` are CEL.
facts:
  letter: {read: read_letter, with: {name: inputs.name}}

# The phrases that specs may use, and what each one means.
conditions:
  No letter has been written yet: letter == null
  The letter greets them by name: letter != null && letter.contains(inputs.name)

actions:
  write the letter:
    tools: [write_letter]
    when: args.name == inputs.name
  shred a letter:
    tools: [shred_letter]

steps:
  Write the letter:
    call: write_letter
    with: {name: inputs.name, text: "'Welcome, ' + inputs.name + '!'"}

# Who may approve. Try adding `, with approval from office` to a permission.
roles:
  office: [sam]
"""

TOOLS = '''\
"""Letters in a folder. Replace these with calls to your own systems."""

from pathlib import Path
from urllib.parse import quote

from remit import effect, read

LETTERS = Path(__file__).parent / "letters"


def path_of(name: str) -> Path:
    return LETTERS / f"{quote(name, safe='')}.txt"


@read
def read_letter(name: str) -> str | None:
    """The letter to this person, if there is one."""
    return path_of(name).read_text(encoding="utf-8") if path_of(name).exists() else None


def take_back(result: dict[str, str]) -> None:
    path_of(result["name"]).unlink(missing_ok=True)


@effect(idempotent=True, undo=take_back, changes=["letter"])
def write_letter(name: str, text: str) -> dict[str, str]:
    """Write a letter to this person."""
    LETTERS.mkdir(exist_ok=True)
    path_of(name).write_text(text, encoding="utf-8")
    return {"name": name}


@effect(idempotent=True, changes=["letter"])
def shred_letter(name: str) -> None:
    """Destroy the letter to this person."""
    path_of(name).unlink(missing_ok=True)
'''

SPEC = """\
# Welcome a newcomer

## Where We Are

Someone has just joined. Paragraphs like this one are context; every bullet is enforced.

- No letter has been written yet.

Inputs:
- name: text

## Where We Need to Be

- The letter greets them by name.

## How We Get There

1. Write the letter.

Permissions:
- May write the letter.
- May not shred a letter.

Limits:
- At most 1 call of write_letter.

Failure:
- Verification failure: undo.
"""

FILES = {"remit.yaml": CONFIGURATION, "tools.py": TOOLS, "specs/welcome.spec": SPEC}
# Docker reads only the file at the top of its context, so the state folder can't ignore itself there.
IGNORED = {".gitignore": [f"{STATE_FOLDER}/", ".env"], ".dockerignore": [f"**/{STATE_FOLDER}", "**/.env"]}


def write_starter(root: Path) -> list[str]:
    """The names of the files written. An ignore file that is already there gains what it lacks."""
    try:
        if taken := [name for name in FILES if (root / name).exists() or (root / name).is_symlink()]:
            message = f"{root / taken[0]} already exists, and nothing was written"
            raise UsageError(message, help="name a new folder: `remit init DIR`")
        (root / "specs").mkdir(parents=True, exist_ok=True)
        for name, text in FILES.items():
            with (root / name).open("x", encoding="utf-8") as file:
                file.write(text)
        return [*FILES, *(name for name, lines in IGNORED.items() if add_lines(root / name, lines))]
    except OSError as error:
        raise UsageError(f"can't write to {root}: {error.strerror}", help="name another folder") from None
