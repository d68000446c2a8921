"""What every write runs in: one user's scope, with its locks, journal, feed and limits."""
