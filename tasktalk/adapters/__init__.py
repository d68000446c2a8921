"""The channels that people reach the Router through."""
