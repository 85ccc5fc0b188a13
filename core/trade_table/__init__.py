"""One row a trade, and the one query over it."""
