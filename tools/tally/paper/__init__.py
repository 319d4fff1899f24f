"""Paper ballots, typed into a file and entered between the close and certification."""
