"""What a run's id says of its place."""

# Users' own ids can't contain these.
CHILD_MARK = "~"  # between a parent's id and its child's place
TRY_MARK = "@"  # between the id of a top run and the number of a later try


def top_of(run_id: str) -> str:
    return run_id.partition(CHILD_MARK)[0]


def first_try_of(run_id: str) -> str:
    """Of its top run."""
    return top_of(run_id).partition(TRY_MARK)[0]
