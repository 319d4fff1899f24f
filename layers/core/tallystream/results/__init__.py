"""Live and final results, and the recount, archive and export behind them."""
