"""What staff do about voters: issue codes, see who has voted, and void ballots."""
