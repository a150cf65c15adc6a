"""Link each run to its earlier tries and each operation to its step, and log changes to what stands"""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("remit_runs", sa.Column("earlier_tries", sa.Text(), nullable=True, server_default="[]"))
    op.add_column("remit_runs", sa.Column("retried_as", sa.String(), nullable=True))
    op.add_column("remit_runs", sa.Column("void", sa.Boolean(), nullable=False, server_default=sa.false()))
    op.add_column("remit_operations", sa.Column("step", sa.Integer(), nullable=True))
    op.create_table(
        "remit_changes",
        sa.Column("root_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("operation_id", sa.String(), nullable=False),
        sa.Column("nonce", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("root_id", "number"),
    )
