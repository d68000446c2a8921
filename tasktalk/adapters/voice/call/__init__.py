"""One call: admitting it, its connection, and its exchanges with the Router."""
