"""Channels that ship with TaskTalk but use only `tasktalk.api`, as anyone else's would."""
