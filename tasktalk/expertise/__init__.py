"""Expertise agents: typed and model-free. They resolve, check and apply what a brain understood."""
