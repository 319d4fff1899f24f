"""The live count: stream records, added to sharded counters exactly once."""
