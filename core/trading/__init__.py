"""Paper trades: contracts, fills, charges, sizes and books."""
