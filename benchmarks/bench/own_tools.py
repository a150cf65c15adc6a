"""An agent's own tools, which cost nothing."""

notes: list[str] = []


def look_up(job: str) -> str:
    """Reads the job."""
    return job


def add_note(job: str, text: str) -> str:
    """Adds a note to the job."""
    notes.append(text)
    return text


TOOLS = [look_up, add_note]
