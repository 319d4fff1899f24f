"""The catalog: the entries that a poll's voters choose between."""
