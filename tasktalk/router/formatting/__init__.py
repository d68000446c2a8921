"""Words the experts' results for a channel and a language. No reply comes from anywhere else."""
