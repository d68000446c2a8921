"""Compares words and names, with no database."""
