"""Chain records into checkpoints, and keep what archived runs leave behind"""

import sqlalchemy as sa
from alembic import op

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "remit_checkpoints",
        sa.Column("number", sa.Integer(), primary_key=True, autoincrement=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("signature", sa.String(), nullable=False),
    )
    op.create_table(
        "remit_new_heads",
        sa.Column("run_id", sa.String(), primary_key=True),
        sa.Column("length", sa.Integer(), primary_key=True),
        sa.Column("hash", sa.String(), primary_key=True),
        sqlite_with_rowid=False,
    )
    # So that the first checkpoints name every record that is there already.
    op.execute(
        "insert into remit_new_heads select run_id, number, hash from remit_entries"
        " where (run_id, number) in (select run_id, max(number) from remit_entries group by run_id)"
    )
    op.create_table(
        "remit_archived_runs",
        sa.Column("run_id", sa.String(), primary_key=True),
        sa.Column("workflow_id", sa.String(), nullable=False, index=True),
        sa.Column("tree_id", sa.String(), nullable=False, index=True),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("signature", sa.String(), nullable=False),
    )
    op.create_table(
        "remit_archived_calls",
        sa.Column("id", sa.String(), primary_key=True),
        sa.Column("tree_id", sa.String(), nullable=False, index=True),
        sa.Column("tool", sa.String(), nullable=False, index=True),
        sa.Column("edition", sa.String(), nullable=False),
        sa.Column("sent_at", sa.Float()),
        sa.Column("args", sa.Text()),
        sa.Column("marked", sa.Text()),
    )
    op.create_index("ix_remit_tokens_run", "remit_tokens", ["run"])
