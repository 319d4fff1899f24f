"""Erasing an entry. It lies above every subject that keeps a copy of its words."""
