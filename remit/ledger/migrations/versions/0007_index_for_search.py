"""Index runs, open requests and incidents for search"""

import sqlalchemy as sa
from alembic import op

revision = "0007"
down_revision = "0006"

SEARCHED = {"run": "remit_runs", "request": "remit_requests where status = 'open'", "incident": "remit_incidents"}


def upgrade() -> None:
    op.create_table(
        "remit_terms",
        sa.Column("kind", sa.String(), primary_key=True),
        sa.Column("term", sa.Text().with_variant(sa.Text(collation="C"), "postgresql"), primary_key=True),
        sa.Column("id", sa.String(), primary_key=True),
        sqlite_with_rowid=False,
    )
    op.create_index("ix_remit_terms_of_row", "remit_terms", ["kind", "id", "term"])
    for kind, source in SEARCHED.items():
        op.execute(sa.text(f"insert into remit_terms select '{kind}', :due, id from {source}").bindparams(due=":due:"))
    op.create_index("ix_remit_requests_queues", "remit_requests", ["status", "kind", "role"])
