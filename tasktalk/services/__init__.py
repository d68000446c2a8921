"""Tasks, lists and accounts. Everything here returns data, never wording for a reply."""
