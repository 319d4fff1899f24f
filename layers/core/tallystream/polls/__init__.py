"""A poll's settings and states, its history, and the lock that every change takes."""
