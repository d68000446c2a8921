"""From a phrase to what it says, without a look at the calendar.

`words` spells the phrase in the grammar's own words, `idioms` evens out their order, and `phrase`
reads them with the rules in `day_rules` and `time_rules`.
"""
