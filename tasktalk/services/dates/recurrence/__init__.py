"""RFC 5545 repeat rules.

dateutil's own expansion skips short months, starts over from the first occurrence on every call,
and searches for seconds when a rule can never match. So the rules are expanded here.
"""
