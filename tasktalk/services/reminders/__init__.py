"""Reminders: `times` says when a task rings, `alarms` keeps its job, and `ringing` runs that."""
