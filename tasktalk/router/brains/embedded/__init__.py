"""The embedded brain: a small fine-tuned tagger that needs no key and no network."""
