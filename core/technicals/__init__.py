"""Stage 1: indicators, regimes and setups, from candles alone."""
