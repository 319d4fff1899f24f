"""The production handlers under seeded faults, on a simulated clock. See docs/guarantees.md."""
