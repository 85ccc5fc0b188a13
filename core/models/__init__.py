"""Direction, volatility and sentiment, each from what was known on the day."""
