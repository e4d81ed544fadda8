"""Causes in the log, answers not yet resolved, what identifies a clone, and the worker's state."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("answers", sa.Column("pull", sa.Integer))
    op.add_column("answers", sa.Column("cause", sa.Text))
    op.add_column("answers", sa.Column("cause_trace", sa.Text))
    op.create_table(
        "pending",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("github_id", sa.BigInteger, nullable=False),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("state", sa.Text, nullable=False, index=True),
        sa.Column("received", sa.Double, nullable=False),
        sa.Column("due", sa.Double, nullable=False),
    )

    op.add_column("repositories", sa.Column("inode", sa.Text))
    op.add_column("repositories", sa.Column("forgotten_at", sa.Double))

    op.add_column("tracked", sa.Column("succeeded_at", sa.Double))
    op.add_column("tracked", sa.Column("failed_at", sa.Double))
    op.add_column("tracked", sa.Column("error", sa.Text))
    op.add_column("tracked", sa.Column("summary", sa.JSON))
    op.create_table(
        "kept_jobs",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("github_id", sa.BigInteger),
        sa.Column("job", sa.Text, nullable=False),
        sa.Column("reason", sa.Text),
        sa.Column("at", sa.Double, nullable=False),
    )
