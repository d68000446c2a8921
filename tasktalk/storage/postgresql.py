"""An engine that keeps nothing on a connection between transactions, so that poolers suit it."""

from sqlalchemy import URL, Connection, Engine, create_engine, event

POOL_SIZE = 10
"""A transaction never needs a second connection, so any further threads simply wait their turn."""
STALL_SECS = 60

_FOR_OTHER_CLIENTS = ("pgbouncer", "connection_limit", "pool_timeout", "supa")
"""Hosts put these in their URLs for Prisma and the like. libpq refuses them."""

# Finds a server or a route that has gone without a word in about 30 s, not the system's two hours.
_KEEP_ALIVE = {
    "keepalives_idle": "15",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}


def postgresql_engine(url: URL, wait_secs: float) -> Engine:
    defaults = {"connect_timeout": f"{wait_secs:.0f}", **_KEEP_ALIVE}
    engine = create_engine(
        url.set(query={**defaults, **url.difference_update_query(_FOR_OTHER_CLIENTS).query}),
        hide_parameters=True,
        pool_size=POOL_SIZE,
        max_overflow=0,
        pool_timeout=wait_secs,
        pool_pre_ping=True,  # hosts drop idle connections
        connect_args={"prepare_threshold": None},  # a pooler in transaction mode would lose them
    )
    # The last frees the locks of a worker that has frozen, or whose machine has vanished.
    limits = (
        f"SET LOCAL lock_timeout = '{wait_secs}s';"
        f"SET LOCAL statement_timeout = '{STALL_SECS}s';"
        f"SET LOCAL idle_in_transaction_session_timeout = '{STALL_SECS}s'"
    )

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        connection.exec_driver_sql(limits)

    return engine


def lift_time_limits(connection: Connection) -> None:
    """For the rest of this transaction."""
    connection.exec_driver_sql(
        "SET LOCAL lock_timeout = 0; SET LOCAL statement_timeout = 0;"
        "SET LOCAL idle_in_transaction_session_timeout = 0"
    )
