"""A text turn beside the same agent in its usual form."""
