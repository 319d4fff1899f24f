"""Importing a catalog: `reading` checks a file's rows, and `importing` sends the new ones."""
