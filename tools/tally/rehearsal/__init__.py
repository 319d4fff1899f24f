"""A crowd of voters and viewers at a scratch poll, and what they saw."""
