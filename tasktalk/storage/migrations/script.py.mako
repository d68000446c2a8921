"""${message}."""

import sqlalchemy as sa
from alembic import op

revision = ${repr(up_revision)}
down_revision = ${repr(down_revision)}


def upgrade() -> None:
    ${upgrades.replace("sqlmodel.sql.sqltypes.AutoString", "sa.String") if upgrades else "pass"}
