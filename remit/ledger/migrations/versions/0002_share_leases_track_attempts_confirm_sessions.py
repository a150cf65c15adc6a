"""Share leases, track the attempts that are running, and confirm sessions"""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    # SQLite can't change a primary key, so the few rows go through a new table.
    held = op.get_bind().execute(sa.text("select * from remit_leases")).mappings().all()
    op.drop_table("remit_leases")
    leases = op.create_table(
        "remit_leases",
        sa.Column("resource", sa.String(), nullable=False),
        sa.Column("operation_id", sa.String(), nullable=False),
        sa.Column("mode", sa.Text(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("taken_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("resource", "operation_id"),
    )
    op.create_index(op.f("ix_remit_leases_operation_id"), "remit_leases", ["operation_id"])
    op.bulk_insert(leases, [{**lease, "mode": "exclusive"} for lease in held])

    op.add_column("remit_operations", sa.Column("running", sa.Text(), nullable=True, server_default="[]"))
    op.add_column(
        "remit_operations", sa.Column("overtook_undo", sa.Boolean(), nullable=False, server_default=sa.false())
    )
    op.add_column("remit_tokens", sa.Column("confirmation", sa.String(), nullable=True))
