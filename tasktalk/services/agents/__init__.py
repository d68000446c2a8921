"""Text agents: `roster` stores them, `client` asks one, and `queries` makes that a job."""
