"""Text agents: `store` keeps them, `client` asks one, and `queries` makes that a job."""
