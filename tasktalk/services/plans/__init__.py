"""Plans: `stages` has a language model decide a `Draft`, and `store` keeps it until a yes or no."""
