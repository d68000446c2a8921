"""From a microphone to words: detecting speech, ending turns, and judging transcripts."""
