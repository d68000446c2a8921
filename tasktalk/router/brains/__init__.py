"""Brains turn a message into function calls. They only understand; they never act."""
