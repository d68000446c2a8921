"""What other packages may add, and how it is found. `tasktalk.api` is its public face."""
