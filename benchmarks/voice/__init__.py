"""Times TaskTalk's voice against a stock Pipecat pipeline: `python -m benchmarks.voice --help`."""
