"""Tests that a plug-in's own test suite can run. See docs/extending.md."""

from tasktalk.testing.adapters import AdapterConformance

__all__ = ["AdapterConformance"]
