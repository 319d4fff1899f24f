"""How a question is voted on and decided. Nothing here does I/O or reads a clock."""
