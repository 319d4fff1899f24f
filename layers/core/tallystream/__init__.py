"""Tallystream's shared code, a package for each subject. docs/development.md has the map."""
