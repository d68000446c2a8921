"""Plans: `stages` has a language model decide a `Draft`, and `shelf` keeps it until a yes or no."""
