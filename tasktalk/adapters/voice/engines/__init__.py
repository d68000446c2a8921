"""The speech recognisers and synthesisers, local and cloud."""
