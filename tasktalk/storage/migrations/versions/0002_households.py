"""Merged lists, and an index that covers reads."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")


def upgrade() -> None:
    op.add_column("lists", sa.Column("merged_into", _ID))
    op.drop_index("ix_tasks_by_due", "tasks")
    op.create_index(
        "ix_tasks_by_due",
        "tasks",
        ["list_id", "deleted", "done", "due_epoch", "id", "due", "priority", "done_at"],
    )
