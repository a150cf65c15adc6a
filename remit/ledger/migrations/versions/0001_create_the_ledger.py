"""Create the ledger"""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "remit_active",
        sa.Column("spec", sa.String(), nullable=False),
        sa.Column("edition", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("spec"),
    )
    op.create_table(
        "remit_charges",
        sa.Column("meter", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("operation_id", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("amount", sa.String(), nullable=False),
        sa.Column("total", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("meter", "number"),
    )
    with op.batch_alter_table("remit_charges", schema=None) as batch_op:
        batch_op.create_index("ix_remit_charges_by_time", ["meter", "at", "number"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_charges_operation_id"), ["operation_id"], unique=False)

    op.create_table(
        "remit_contracts",
        sa.Column("edition", sa.String(), nullable=False),
        sa.Column("spec", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("stored_at", sa.Float(), nullable=False),
        sa.Column("contract", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("edition"),
    )
    with op.batch_alter_table("remit_contracts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_remit_contracts_spec"), ["spec"], unique=False)

    op.create_table(
        "remit_efforts",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("subject", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=True),
        sa.Column("person", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("seconds", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("remit_efforts", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_remit_efforts_at"), ["at"], unique=False)

    op.create_table(
        "remit_entries",
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("body", sa.Text(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", "number"),
    )
    op.create_table(
        "remit_handoffs",
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("spec", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("role", sa.String(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("since", sa.Float(), nullable=False),
        sa.Column("by", sa.String(), nullable=True),
        sa.Column("note", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("run_id"),
    )
    with op.batch_alter_table("remit_handoffs", schema=None) as batch_op:
        batch_op.create_index("ix_remit_handoffs_waiting", ["status", "role", "since"], unique=False)

    op.create_table(
        "remit_incidents",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("spec", sa.String(), nullable=False),
        sa.Column("kind", sa.String(), nullable=False),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("owner", sa.String(), nullable=True),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("acknowledged_by", sa.String(), nullable=True),
        sa.Column("acknowledged_at", sa.Float(), nullable=True),
        sa.Column("note", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("remit_incidents", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_remit_incidents_acknowledged_at"), ["acknowledged_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_incidents_at"), ["at"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_incidents_run_id"), ["run_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_incidents_spec"), ["spec"], unique=False)

    op.create_table(
        "remit_leases",
        sa.Column("resource", sa.String(), nullable=False),
        sa.Column("operation_id", sa.String(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("taken_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("resource"),
    )
    with op.batch_alter_table("remit_leases", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_remit_leases_operation_id"), ["operation_id"], unique=False)

    op.create_table(
        "remit_meta",
        sa.Column("key", sa.String(), nullable=False),
        sa.Column("value", sa.String(), nullable=False),
        sa.PrimaryKeyConstraint("key"),
    )
    op.create_table(
        "remit_operations",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("root_id", sa.String(), nullable=False),
        sa.Column("serial", sa.Integer(), nullable=False),
        sa.Column("turn", sa.Integer(), nullable=True),
        sa.Column("edition", sa.String(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("undoes", sa.String(), nullable=True),
        sa.Column("tool", sa.String(), nullable=False),
        sa.Column("args", sa.Text(), nullable=True),
        sa.Column("reversible", sa.Boolean(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("decision", sa.Text(), nullable=False),
        sa.Column("because", sa.Text(), nullable=True),
        sa.Column("approved_by", sa.Text(), nullable=True),
        sa.Column("resource", sa.String(), nullable=True),
        sa.Column("charged", sa.Boolean(), nullable=False),
        sa.Column("allowed_until", sa.Float(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("resends", sa.Integer(), nullable=False),
        sa.Column("shadowed", sa.Boolean(), nullable=False),
        sa.Column("lookup_error", sa.String(), nullable=True),
        sa.Column("claimed_tick", sa.Integer(), nullable=True),
        sa.Column("sender", sa.String(), nullable=True),
        sa.Column("sent_at", sa.Float(), nullable=True),
        sa.Column("ended_at", sa.Float(), nullable=True),
        sa.Column("outcome", sa.Text(), nullable=True),
        sa.Column("error", sa.String(), nullable=True),
        sa.Column("settled_at", sa.Float(), nullable=True),
        sa.Column("result", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("remit_operations", schema=None) as batch_op:
        batch_op.create_index("ix_remit_operations_by_outcome", ["outcome", "sent_at"], unique=False)
        batch_op.create_index("ix_remit_operations_of_run", ["run_id", "serial"], unique=True)
        batch_op.create_index(batch_op.f("ix_remit_operations_root_id"), ["root_id"], unique=False)

    op.create_table(
        "remit_outbox",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("channel", sa.Text(), nullable=False),
        sa.Column("recipient", sa.String(), nullable=False),
        sa.Column("notice", sa.Text(), nullable=True),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("due_at", sa.Float(), nullable=True),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("error", sa.String(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("remit_outbox", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_remit_outbox_due_at"), ["due_at"], unique=False)

    op.create_table(
        "remit_pieces",
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("digest", sa.String(), nullable=False),
        sa.Column("salt", sa.String(), nullable=False),
        sa.Column("text", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("run_id", "digest"),
    )
    op.create_table(
        "remit_publications",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("spec", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("edition", sa.String(), nullable=False),
        sa.Column("prompt", sa.String(), nullable=True),
        sa.Column("settings", sa.Text(), nullable=True),
        sa.Column("base", sa.String(), nullable=True),
        sa.Column("changes", sa.Text(), nullable=True),
        sa.Column("author", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.Column("role", sa.String(), nullable=True),
        sa.Column("deadline", sa.Float(), nullable=True),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("decided_by", sa.String(), nullable=True),
        sa.Column("note", sa.String(), nullable=True),
        sa.Column("changed_at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("remit_publications", schema=None) as batch_op:
        batch_op.create_index("ix_remit_publications_by_state", ["state", "spec"], unique=False)

    op.create_table(
        "remit_requests",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("root_id", sa.String(), nullable=False),
        sa.Column("spec", sa.String(), nullable=False),
        sa.Column("kind", sa.Text(), nullable=False),
        sa.Column("role", sa.String(), nullable=True),
        sa.Column("risk", sa.Integer(), nullable=False),
        sa.Column("opened_at", sa.Float(), nullable=False),
        sa.Column("deadline", sa.Float(), nullable=True),
        sa.Column("text", sa.String(), nullable=False),
        sa.Column("claim", sa.String(), nullable=True),
        sa.Column("verbs", sa.Text(), nullable=True),
        sa.Column("input", sa.String(), nullable=True),
        sa.Column("operation_id", sa.String(), nullable=True),
        sa.Column("tool", sa.String(), nullable=True),
        sa.Column("args", sa.Text(), nullable=True),
        sa.Column("reversible", sa.Boolean(), nullable=True),
        sa.Column("digest", sa.String(), nullable=True),
        sa.Column("because", sa.Text(), nullable=True),
        sa.Column("facts", sa.Text(), nullable=True),
        sa.Column("approvers", sa.Text(), nullable=True),
        sa.Column("votes", sa.Text(), nullable=True),
        sa.Column("status", sa.Text(), nullable=False),
        sa.Column("closed_at", sa.Float(), nullable=True),
        sa.Column("verb", sa.Text(), nullable=True),
        sa.Column("decided_by", sa.String(), nullable=True),
        sa.Column("answer", sa.String(), nullable=True),
        sa.Column("edited_args", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("remit_requests", schema=None) as batch_op:
        batch_op.create_index("ix_remit_requests_inbox", ["status", "risk", "opened_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_requests_operation_id"), ["operation_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_requests_root_id"), ["root_id"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_requests_run_id"), ["run_id"], unique=False)

    op.create_table(
        "remit_runs",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("workflow_id", sa.String(), nullable=False),
        sa.Column("execution", sa.String(), nullable=True),
        sa.Column("spec", sa.String(), nullable=False),
        sa.Column("version", sa.String(), nullable=False),
        sa.Column("edition", sa.String(), nullable=False),
        sa.Column("principal", sa.String(), nullable=False),
        sa.Column("executor", sa.String(), nullable=False),
        sa.Column("origin", sa.String(), nullable=False),
        sa.Column("inputs", sa.Text(), nullable=True),
        sa.Column("revision", sa.Integer(), nullable=False),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("root_id", sa.String(), nullable=False),
        sa.Column("parent_id", sa.String(), nullable=True),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("round", sa.Integer(), nullable=False),
        sa.Column("item", sa.Integer(), nullable=False),
        sa.Column("state", sa.Text(), nullable=False),
        sa.Column("tick", sa.Integer(), nullable=False),
        sa.Column("move", sa.Text(), nullable=True),
        sa.Column("moved_at", sa.Float(), nullable=False),
        sa.Column("progress", sa.Text(), nullable=True),
        sa.Column("cancel", sa.Text(), nullable=True),
        sa.Column("head", sa.Text(), nullable=True),
        sa.Column("ended", sa.Boolean(), nullable=False),
        sa.Column("exit", sa.Text(), nullable=True),
        sa.Column("verification", sa.Text(), nullable=True),
        sa.Column("outputs", sa.Text(), nullable=True),
        sa.Column("handoff", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("workflow_id"),
    )
    with op.batch_alter_table("remit_runs", schema=None) as batch_op:
        batch_op.create_index("ix_remit_runs_by_spec", ["spec", "created_at", "id"], unique=False)
        batch_op.create_index("ix_remit_runs_by_state", ["state", "created_at", "id"], unique=False)
        batch_op.create_index("ix_remit_runs_children", ["parent_id", "ended", "item"], unique=False)
        batch_op.create_index("ix_remit_runs_live", ["ended", "id"], unique=False)
        batch_op.create_index("ix_remit_runs_newest", ["parent_id", "created_at", "id"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_runs_root_id"), ["root_id"], unique=False)

    op.create_table(
        "remit_step_results",
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("position", sa.Integer(), nullable=False),
        sa.Column("value", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("run_id", "position"),
    )
    op.create_table(
        "remit_suspensions",
        sa.Column("scope", sa.String(), nullable=False),
        sa.Column("by", sa.String(), nullable=False),
        sa.Column("reason", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("scope"),
    )
    op.create_table(
        "remit_tokens",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("hash", sa.String(), nullable=False),
        sa.Column("use", sa.Text(), nullable=False),
        sa.Column("person", sa.String(), nullable=True),
        sa.Column("run", sa.String(), nullable=True),
        sa.Column("operator", sa.Boolean(), nullable=False),
        sa.Column("label", sa.String(), nullable=False),
        sa.Column("parent_id", sa.String(), nullable=True),
        sa.Column("created_at", sa.Float(), nullable=False),
        sa.Column("expires_at", sa.Float(), nullable=False),
        sa.Column("revoked_at", sa.Float(), nullable=True),
        sa.PrimaryKeyConstraint("id"),
        sa.UniqueConstraint("hash"),
    )
    with op.batch_alter_table("remit_tokens", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_remit_tokens_expires_at"), ["expires_at"], unique=False)
        batch_op.create_index(batch_op.f("ix_remit_tokens_parent_id"), ["parent_id"], unique=False)

    op.create_table(
        "remit_turns",
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("number", sa.Integer(), nullable=False),
        sa.Column("batch", sa.Integer(), nullable=False),
        sa.Column("key", sa.String(), nullable=True),
        sa.Column("proposal", sa.Text(), nullable=True),
        sa.Column("feedback", sa.Text(), nullable=True),
        sa.PrimaryKeyConstraint("run_id", "number"),
    )
    op.create_table(
        "remit_wakeups",
        sa.Column("id", sa.String(), nullable=False),
        sa.Column("run_id", sa.String(), nullable=False),
        sa.Column("at", sa.Float(), nullable=False),
        sa.PrimaryKeyConstraint("id"),
    )
    with op.batch_alter_table("remit_wakeups", schema=None) as batch_op:
        batch_op.create_index(batch_op.f("ix_remit_wakeups_run_id"), ["run_id"], unique=False)
