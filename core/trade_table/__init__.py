"""One row a position, and the one query over it."""
