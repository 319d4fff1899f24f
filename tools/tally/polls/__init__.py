"""A poll's settings, as options and as a file."""
