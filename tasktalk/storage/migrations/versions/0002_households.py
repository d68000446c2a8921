"""Assignees, history, steps, labels, order, shopping lists, merged lists, CalDAV and Web Push."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

_ID = sa.BigInteger().with_variant(sa.Integer(), "sqlite")
_RANDOM_HEX = {
    "sqlite": "lower(hex(randomblob(16)))",
    "postgresql": "replace(gen_random_uuid()::text, '-', '')",
}
_SHOPPING_NAMES = ("shopping", "grocery", "groceries", "shopping list", "grocery list")


def upgrade() -> None:
    op.add_column(
        "users", sa.Column("signs_in", sa.Boolean, nullable=False, server_default=sa.true())
    )
    op.add_column("invitations", sa.Column("made_on", sa.String))
    op.add_column("exchanges", sa.Column("news", sa.JSON))
    _upgrade_lists()
    _upgrade_tasks()
    _add_push()
    _add_caldav()
    op.create_table(
        "history",
        sa.Column("id", _ID, primary_key=True),
        sa.Column("task_id", _ID, sa.ForeignKey("tasks.id", ondelete="CASCADE"), nullable=False),
        sa.Column("done_by", sa.String, nullable=False),
        sa.Column("what", sa.String, nullable=False),
        sa.Column("at", sa.Float, nullable=False, index=True),
        sa.Column("due", sa.String),
        sa.Column("deleted", sa.Boolean, nullable=False),
        sa.Index("ix_history_by_task", "task_id", "at"),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "aisles",
        sa.Column("list_id", _ID, sa.ForeignKey("lists.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("item", sa.String, primary_key=True),
        sa.Column("chosen", sa.String),
        sa.Column("guessed", sa.String),
    )


def _upgrade_lists() -> None:
    op.add_column("lists", sa.Column("merged_into", _ID))
    op.add_column("lists", sa.Column("kind", sa.String, nullable=False, server_default="tasks"))
    lists = sa.table("lists", sa.column("name"), sa.column("kind"))
    is_for_shopping = sa.func.lower(lists.c.name).in_(_SHOPPING_NAMES)
    op.execute(lists.update().where(is_for_shopping).values(kind="shopping"))


def _upgrade_tasks() -> None:
    op.drop_index("ix_tasks_by_due", "tasks")
    for column in (
        sa.Column("uid", sa.String, nullable=False, server_default=""),
        sa.Column("parent_id", _ID),
        sa.Column("position", sa.Float),
        sa.Column("labels", sa.JSON),
        sa.Column("assignee", sa.String),
        sa.Column("rota", sa.JSON),
        sa.Column("repeat_from", sa.String),
        sa.Column("exdates", sa.JSON),
        sa.Column("is_timer", sa.Boolean),
    ):
        op.add_column("tasks", column)
    op.execute(f"UPDATE tasks SET uid = {_RANDOM_HEX[op.get_bind().dialect.name]}")
    op.create_index("ix_tasks_uid", "tasks", ["uid"])
    filtered = ["due", "priority", "done_at"]
    op.create_index(
        "ix_tasks_by_due", "tasks", ["list_id", "deleted", "done", "due_epoch", "id", *filtered]
    )
    for name in ("parent_id", "position"):
        is_set = sa.column(name).is_not(None)
        op.create_index(
            f"ix_tasks_{name}", "tasks", [name], sqlite_where=is_set, postgresql_where=is_set
        )


def _add_push() -> None:
    op.add_column(
        "users",
        sa.Column("hears_of_additions", sa.Boolean, nullable=False, server_default=sa.false()),
    )
    op.add_column("destinations", sa.Column("device_id", sa.String))
    op.create_table(
        "server_keys",
        sa.Column("name", sa.String, primary_key=True),
        sa.Column("pem", sa.String, nullable=False),
    )


def _add_caldav() -> None:
    def key_to(table: str) -> sa.ForeignKey:
        return sa.ForeignKey(f"{table}.id", ondelete="CASCADE")

    op.add_column("devices", sa.Column("password_hash", sa.String))
    op.create_table(
        "calendars",
        sa.Column("user_id", sa.String, key_to("users"), primary_key=True),
        sa.Column("list_id", _ID, key_to("lists"), primary_key=True, index=True),
        sa.Column("name", sa.String),
        sa.Column("properties", sa.JSON, nullable=False),
    )
    op.create_table(
        "calendar_objects",
        sa.Column("task_id", _ID, key_to("tasks"), primary_key=True, autoincrement=False),
        sa.Column("name", sa.String, nullable=False, index=True),
        sa.Column("unmodelled", sa.String, nullable=False),
        sa.Column("start_lead_secs", sa.Integer),
        sa.Column("awaited_parent", sa.String, index=True),
        sa.Column("last_tick", sa.String),
        sa.Column("client", sa.String, nullable=False),
        sa.Column("sent_fields", sa.JSON, nullable=False),
        sa.Column("sent_to", _ID),
    )
