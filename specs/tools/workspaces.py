"""A folder of documents for each client, under data/workspaces."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from office import DATA, Row, known_client, row

from remit import Refused, effect, read

Document = Literal["welcome-letter", "project-plan", "contact-sheet", "final-report"]
WORKSPACE = "'workspace:' + args.client_id"
TEMPLATES = {
    "welcome-letter": "# Welcome\n\nDear {contact},\n\nWe look forward to working with {name}.\n",
    "project-plan": "# Project plan for {name}\n\n1. Kickoff\n2. Discovery\n3. Recommendations\n4. Final report\n",
    "contact-sheet": "# Contacts\n\n- {name}: {contact}, {email}\n- Lead partner: {led_by}\n",
    "final-report": "# Final report for {name}\n\nPrepared for {contact} by {led_by}.\n",
}


@dataclass
class Workspace:
    documents: list[str]


def folder_of(client_id: str) -> Path:
    """Only an id that the CRM knows ever becomes part of a path."""
    return DATA / "workspaces" / known_client(client_id)["id"]


@read
def get_workspace(client_id: str) -> Workspace | None:
    """The documents in the client's workspace, or null if they have no workspace."""
    if not row("select 1 from clients where id = ?", client_id) or not folder_of(client_id).is_dir():
        return None
    return Workspace(sorted(path.stem for path in folder_of(client_id).glob("*.md")))


def remove_workspace(result: Row) -> None:
    folder = DATA / result["folder"]
    if any(folder.iterdir()):
        raise Refused("somebody has put files in the workspace")
    folder.rmdir()


@effect(undo=remove_workspace, resource=WORKSPACE, changes=["workspace"])
def create_workspace(client_id: str) -> Row:
    """Make the client's empty workspace."""
    folder = folder_of(client_id)
    if folder.exists():
        raise Refused(f"{client_id} has a workspace already")
    folder.mkdir(parents=True)
    return {"folder": folder.relative_to(DATA).as_posix()}


def remove_document(result: Row) -> None:
    (DATA / result["file"]).unlink(missing_ok=True)


@effect(undo=remove_document, resource=WORKSPACE, changes=["workspace"])
def add_document(client_id: str, document: Document) -> Row:
    """Fill in one of the standard documents and file it in the client's workspace."""
    path = folder_of(client_id) / f"{document}.md"
    if not path.parent.is_dir():
        raise Refused(f"{client_id} has no workspace")
    if path.exists():
        raise Refused(f"the {document} is there already")
    path.write_text(TEMPLATES[document].format(**known_client(client_id)), encoding="utf-8")
    return {"file": path.relative_to(DATA).as_posix()}
