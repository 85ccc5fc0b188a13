"""The rank: one model's order of the market's shares on each day. docs/models.md describes it."""
