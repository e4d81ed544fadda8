"""What people said on GitHub, as it arrived, until it has become entries in the log of answers."""

import sqlalchemy as sa

from bot.store.database import metadata

pending = sa.Table(
    "pending",
    metadata,
    sa.Column("id", sa.Text, primary_key=True),
    sa.Column("github_id", sa.BigInteger, nullable=False),
    sa.Column("job", sa.Text, nullable=False),
    sa.Column("state", sa.Text, nullable=False, index=True),
    sa.Column("received", sa.Double, nullable=False),
    sa.Column("due", sa.Double, nullable=False),
)
