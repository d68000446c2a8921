"""Conversations: recent messages, what is being talked about, the open question."""
