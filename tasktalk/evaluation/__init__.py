"""Scores a brain on a file of dialogues, by what each turn stores and replies."""
