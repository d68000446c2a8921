"""Alembic's entry point. The caller supplies the connection and its transaction."""

from alembic import context

from tasktalk.storage.tables import UserRow

context.configure(
    connection=context.config.attributes["connection"],
    target_metadata=UserRow.metadata,
    render_as_batch=True,  # SQLite alters a table by copying it
)
context.run_migrations()
