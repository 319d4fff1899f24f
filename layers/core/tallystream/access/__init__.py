"""Who is calling and what they may do: tokens, codes and staff."""
