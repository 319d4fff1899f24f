"""Entries that voters propose. Nothing of one is public until a moderator approves it."""
