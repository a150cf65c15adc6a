"""Find a run's turns by their keys, and its operations by their turns"""

from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_index("ix_remit_turns_by_key", "remit_turns", ["run_id", "key", "number"])
    op.create_index("ix_remit_operations_by_turn", "remit_operations", ["run_id", "turn", "serial"])
