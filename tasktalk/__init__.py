"""TaskTalk keeps a person's tasks and lists by conversation."""
