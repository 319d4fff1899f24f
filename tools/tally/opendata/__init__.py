"""Elections as files that other programs read and write: Pabulib, BLT and CSV."""
