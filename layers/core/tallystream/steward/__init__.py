"""The scheduled work: turnout samples, final results, events and purges."""
