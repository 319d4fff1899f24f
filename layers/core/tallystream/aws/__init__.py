"""Calls to AWS, their retries, and the helpers that every store shares."""
