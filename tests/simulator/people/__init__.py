"""Everyone who uses the stack in a run."""
